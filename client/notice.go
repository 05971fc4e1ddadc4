package client

import (
	"encoding/json"
	"time"

	"github.com/superserver/superserver/internal/protocol/wire"
)

func (m *mirror) onNoticeGap(now time.Time, g wire.NoticeGap) error {
	if g.Through > m.lastNotice {
		m.schedule(now, Gap{Notices: int(g.Through - m.lastNotice)})
		m.lastNotice = g.Through
	}
	return nil
}

func (m *mirror) onNotice(now time.Time, n wire.Notice) error {
	if n.Number <= m.lastNotice {
		return nil
	}
	if missed := n.Number - m.lastNotice - 1; missed > 0 {
		m.schedule(now, Gap{Notices: int(missed)})
	}
	m.lastNotice = n.Number
	var h Happening = Notice{Name: n.Name, Data: n.Data}
	var prompt wire.Prompt
	if n.Name == wire.NoticePrompt && json.Unmarshal([]byte(n.Data), &prompt) == nil {
		h = Prompt(prompt)
	} else if n.Name == wire.NoticePromptEnd && json.Unmarshal([]byte(n.Data), &prompt) == nil {
		h = PromptEnd{ID: prompt.ID}
	}
	m.schedule(now, h)
	return nil
}
