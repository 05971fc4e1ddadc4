package wire

import "github.com/superserver/superserver/events"

// Notice is a script's message to one player. Notices count from 1 in each
// session, and arrive once and in order, even when the feed reconnects.
type Notice struct {
	Number uint32
	Name   string // names that begin with "$" are the server's own
	Data   string // JSON, or empty
}

// Append encodes the record.
func (n *Notice) Append(dst []byte) []byte {
	dst, body := beginRecord(dst, RecordNotice)
	return endRecord(appendString(appendString(appendUint(dst, n.Number), n.Name), n.Data), body)
}

// Parse decodes a RecordNotice.
func (n *Notice) Parse(record Record) error {
	r := reader{data: record.Body}
	*n = Notice{Number: r.uint32(), Name: r.string(), Data: r.string()}
	return r.err()
}

// NoticeGap says that the server no longer has the notices that the client
// lacks, up to and including the one numbered Through.
type NoticeGap struct{ Through uint32 }

// Append encodes the record.
func (g *NoticeGap) Append(dst []byte) []byte {
	return appendNumberRecord(dst, RecordNoticeGap, g.Through)
}

// Parse decodes a RecordNoticeGap.
func (g *NoticeGap) Parse(record Record) error {
	r := reader{data: record.Body}
	g.Through = r.uint32()
	return r.err()
}

// The server's own notices about prompts. The data of each is a Prompt.
const (
	NoticePrompt    = "$prompt"     // asks the player to choose; it replaces an earlier prompt
	NoticePromptEnd = "$prompt_end" // the prompt was withdrawn unanswered; only ID is set
)

// Prompt is a question that an event of KindAnswer answers.
type Prompt struct {
	ID      uint32          `json:"id"`
	From    events.EntityID `json:"from,omitempty"` // the NPC that asks, if any
	Name    string          `json:"name,omitempty"` // that NPC's
	Text    string          `json:"text,omitempty"`
	Choices []string        `json:"choices,omitempty"`
}
