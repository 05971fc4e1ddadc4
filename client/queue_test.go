package client

import (
	"reflect"
	"strconv"
	"strings"
	"testing"

	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/protocol/wire"
)

func TestAStalledGameGetsAFreshViewAndAllElse(t *testing.T) {
	s := newStage(t, 0)
	const rounds = 40
	for i := range uint32(rounds) {
		for range 1000 {
			s.frame(i, &wire.Move{ID: 2, DX: 0.001})
		}
		s.frame(i, &wire.Notice{Number: i + 1, Name: strconv.Itoa(int(i))}, &wire.Talk{ID: 2, Text: "hi"})
		s.tell(s.now, Verdict{Ref: i})
	}
	all := s.take()
	var notices, verdicts, talks, refreshes int
	var seen Entity
	for _, h := range all {
		switch h := h.(type) {
		case Notice:
			if h.Name == strconv.Itoa(notices) {
				notices++
			}
		case Verdict:
			verdicts++
		case Talk:
			talks++
		case Refresh:
			seen, refreshes = h.Entities[0], refreshes+1
		case Move:
			seen.Position = h.Position
		default:
			t.Errorf("unexpected %+v", h)
		}
	}
	if len(all) > maxQueued || notices != rounds || verdicts != rounds || talks != rounds || refreshes != 1 || !reflect.DeepEqual([]Entity{seen}, s.newest()) {
		t.Errorf("%d happenings: %d notices, %d verdicts, %d talks, %d refreshes; bo is %+v", len(all), notices, verdicts, talks, refreshes, seen)
	}
}

func TestAFullQueueLosesTalkBeforeNoticesAndCountsAllThatItLoses(t *testing.T) {
	for _, c := range []struct {
		name                     string
		talks, notices, verdicts int
		data                     string
		losesNotices             bool
	}{
		{name: "talk", talks: 3 * maxQueued, notices: 100, verdicts: 100},
		{name: "verdicts", talks: 100, notices: 100, verdicts: 3 * maxQueued, losesNotices: true},
		{name: "bytes", notices: 2000, data: strings.Repeat("1", events.MaxJSON), losesNotices: true},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := newStage(t, 0)
			s.show(1, "cave", 2, ana)
			for i := range max(c.talks, c.notices, c.verdicts) {
				for h, count := range map[Happening]int{Talk{}: c.talks, Notice{Data: c.data}: c.notices, Verdict{}: c.verdicts} {
					if i < count {
						s.tell(s.now, h)
					}
				}
				if s.playout.queue.full() {
					t.Fatal("the queue is over its bounds")
				}
			}
			var total, lost Gap
			welcomes := 0
			for _, h := range s.take() {
				if gap, ok := h.(Gap); ok {
					lost.count(gap)
				}
				switch h.(type) {
				case Refresh:
				case Welcome:
					welcomes++
				default:
					total.count(h)
				}
			}
			if welcomes != 1 || s.playout.queue.bytes != 0 {
				t.Errorf("%d welcomes, and %d bytes are left", welcomes, s.playout.queue.bytes)
			}
			if total != (Gap{Notices: c.notices, Verdicts: c.verdicts, Other: c.talks}) || (lost.Notices > 0) != c.losesNotices {
				t.Errorf("accounted for %+v, of which lost %+v", total, lost)
			}
		})
	}
}
