package server

import (
	"log/slog"

	"github.com/superserver/superserver/internal/oversee/logqueue"
)

// queueLog puts a queue before the log, so that no part of the server waits for it.
// The command's log has one already, which the command flushes after its own last line.
func (s *Server) queueLog() {
	queued, has := s.cfg.Log.Handler().(logqueue.Queued)
	s.flushLog = func() {}
	if !has {
		queued = logqueue.New(s.cfg.Log.Handler())
		s.cfg.Log, s.flushLog = slog.New(queued), queued.Queue().Flush
	}
	s.logDrops = queued.Queue().Dropped
}
