package admin

import (
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/superserver/superserver/internal/histogram"
)

func (s *Server) metrics() http.Handler {
	registry := prometheus.NewRegistry()
	registry.MustRegister(
		collectors.NewGoCollector(),
		collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
		prometheus.CollectorFunc(s.collect),
	)
	return promhttp.HandlerFor(registry, promhttp.HandlerOpts{})
}

// collect reads the parts' own counts, so that no hot path knows Prometheus.
func (s *Server) collect(out chan<- prometheus.Metric) {
	one := func(kind prometheus.ValueType, name, help string, value float64, label ...string) {
		half := len(label) / 2
		out <- prometheus.MustNewConstMetric(prometheus.NewDesc("superserver_"+name, help, label[:half], nil), kind, value, label[half:]...)
	}
	byLabel := func(name, help, label string, values map[string]uint64) {
		for key, n := range values {
			one(prometheus.CounterValue, name, help, float64(n), label, key)
		}
	}
	timings := func(name, help string, h histogram.Snapshot) {
		out <- prometheus.MustNewConstHistogram(prometheus.NewDesc("superserver_"+name, help, nil, nil), h.Count, h.Sum, h.AtMost)
	}
	g, m := s.cfg.Gateway.Stats(), s.cfg.Manager.Stats()
	one(prometheus.GaugeValue, "sessions", "Sessions that are open.", float64(g.Sessions))
	for _, zone := range m.Zones {
		one(prometheus.GaugeValue, "players", "Players in a zone.", float64(zone.Players), "zone", zone.Name)
		one(prometheus.GaugeValue, "npcs", "NPCs in a zone.", float64(zone.NPCs), "zone", zone.Name)
		one(prometheus.GaugeValue, "tasks", "Tasks and timers in a zone.", float64(zone.Tasks), "zone", zone.Name)
		one(prometheus.GaugeValue, "held", "Verdicts and notices that wait for a commit.", float64(zone.Held), "zone", zone.Name)
	}
	one(prometheus.CounterValue, "events_total", "Events that reached a zone.", float64(m.Events))
	one(prometheus.CounterValue, "commits_total", "Transactions committed.", float64(m.Commits.Count))
	timings("tick_seconds", "How long zones' ticks took.", m.Ticks)
	timings("commit_seconds", "How long commits took, with their retries.", m.Commits)
	one(prometheus.CounterValue, "script_errors_total", "Handlers and tasks that failed.", float64(m.ScriptErrors))
	for _, drops := range []map[string]uint64{g.Drops, m.Drops} {
		byLabel("drops_total", "What was dropped or refused.", "reason", drops)
	}
	byLabel("sessions_ended_total", "Sessions that ended.", "reason", g.Ended)
	byLabel("logins_total", "Answers of the login port.", "outcome", s.cfg.Login.Stats().Requests)
}
