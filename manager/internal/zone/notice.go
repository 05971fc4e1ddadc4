package zone

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/link"
)

func checkNoticeName(name string) error {
	if strings.HasPrefix(name, "$") {
		return fmt.Errorf("%q: names that begin with $ are the server's own", name)
	}
	return checkKey(name, events.MaxName)
}

// notify sends a notice with the first tick after the given commit.
func (z *Zone) notify(p *Player, needs uint64, name, data string) {
	z.afterCommit(&p.lane, needs, len(data), func() {
		p.notices = append(p.notices, link.Notice{Session: p.session.ID, Name: name, Data: data})
	})
}

// Send gives players a notice. Those who have left are passed over.
func (z *Zone) Send(name, data string, to ...*Player) error {
	if err := cmp.Or(z.charge(len(name)+len(data)), checkNoticeName(name)); err != nil {
		return err
	}
	z.txn.sends = true
	for _, p := range to {
		if err := z.charge(0); err != nil {
			return err
		}
		if !p.gone {
			z.onApply(func() { z.notify(p, z.txn.needs, name, data) })
		}
	}
	return nil
}
