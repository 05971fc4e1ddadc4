package realm

import "github.com/superserver/superserver/internal/link"

// Broadcast gives every session a notice. It goes past the zones, so it also
// reaches a player who is loading, travelling or in a zone that is stuck.
func (r *Realm) Broadcast(name, data string) {
	r.lock()
	defer r.unlock()
	batches := map[*Port]*link.Down{}
	for _, s := range r.directory.seats {
		for _, v := range [...]*session{s.current, s.next} {
			if v == nil || v.ended {
				continue
			}
			batch := batches[v.port]
			if batch == nil {
				batch = &link.Down{}
				batches[v.port] = batch
				r.afterUnlock(func() { v.Gateway.Send(batch) })
			}
			batch.Notices = append(batch.Notices, link.Notice{Session: v.ID, Name: name, Data: data})
		}
	}
}
