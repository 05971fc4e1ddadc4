package manager

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/superserver/superserver/events"
)

// maxAnnouncement is in bytes. A copy for each player of a full server fits a gateway's queue.
const maxAnnouncement = 1000

func (w overseen) Announce(text string) error {
	switch text = strings.TrimSpace(text); {
	case text == "":
		return errors.New("an announcement needs some text")
	case len(text) > maxAnnouncement:
		return fmt.Errorf("an announcement may have %d bytes, and this one has %d: shorten it", maxAnnouncement, len(text))
	case !utf8.ValidString(text) || strings.ContainsFunc(text, unicode.IsControl):
		return errors.New("an announcement is one line of UTF-8: remove its line breaks and control characters")
	}
	var data strings.Builder
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(map[string]string{"text": text}); err != nil {
		return err
	}
	w.Broadcast(events.NoticeAnnouncement, strings.TrimSpace(data.String()))
	return nil
}
