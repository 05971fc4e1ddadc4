// Package zone is the game's model: one zone's entities, movement, visibility,
// tasks and transactions. It knows no Lua, opens no socket, reads no clock and
// starts no goroutine. One goroutine owns a Zone and all that it points to, and
// only plain data passes from one zone to another.
//
// Some words that the package uses:
//
//   - A stretch is a task's run from one wait to the next. It is one transaction.
//   - Commits are numbered. Something needs commit n if it tells of a write in that
//     commit, and so must not leave the zone before n is on disk.
//   - The backlog is all that waits for the database: writes, and what needs them.
//   - A frame is one tick's records, and a view is one player's part of it.
//   - A script runs away if it is stopped for exceeding its budget.
//
// The files, by subject:
//
//	The zone       zone.go has the Zone and its tick; idle.go, when it needs one.
//	               host.go is what it asks of the realm, and rules.go of scripts.
//	               limits.go has every limit; scene.go copies the state for the console.
//	Who is in it   entity.go, npc.go and player.go. exit.go is leaving and travel,
//	               and instance.go the way into and out of an instance.
//	What they own  values.go has private values, and public.go what viewers see.
//	Events         event.go runs a player's event. step.go checks a step, and
//	               rate.go how often an event comes. verdict.go keeps a verdict
//	               open while a task waits.
//	Transactions   transaction.go makes a handler atomic. ledger.go gathers writes
//	               into commits, and saving.go adds positions. outbox.go and
//	               notice.go hold verdicts and notices until their commit is done.
//	Tasks          task.go and scheduler.go. A task waits for an answer in
//	               dialogue.go, for a walk in motion.go, for SQL in query.go, and for
//	               other reads in lookup.go. job.go runs the world's stored jobs, and
//	               overtake.go keeps those of one name from holding up the rest.
//	Outside        call.go waits for a service. request.go runs a job for a backend,
//	               and edit.go changes a value for an operator.
//	Noticing       area.go has areas and portals; senses.go, what NPCs see and hear.
//	Walls          walls.go has the zone's own changes to its map's walls, and
//	               evict.go moves whoever stood there.
//	Sight, force   sight.go has lines of sight; reveal.go, who may see the hidden;
//	               force.go, pushes and roots.
//	Other zones    post.go, publication.go, group.go, and shared.go for shared objects.
//	Guards         chain.go ends endless messages, bounce.go endless travel, and
//	               runaway.go holds back code that keeps exceeding its budget.
//	Views          grid.go finds who is near. frame.go encodes a tick's changes
//	               once, digest.go sums them up by cell, and view.go picks each
//	               player's share. action.go has talk, casts and emits.
//	               budget.go thins a view that is too large, and beat.go keeps a
//	               thinned view correct. clock.go tells players the time.
//	Speed          prefetch.go loads players' memory ahead of its use.
package zone
