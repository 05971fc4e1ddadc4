package admin

import (
	"context"
	"net/http"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/superserver/superserver/internal/oversee"
	"github.com/superserver/superserver/internal/oversee/histogram"
)

// maxScrapes at once is room for a pair of monitors and a person. More get a 503.
const maxScrapes = 8

// roundTripMemory is how long an idle player's last round trip counts in the percentiles.
const roundTripMemory = time.Minute

func (s *Server) metrics() http.Handler {
	registry := prometheus.NewRegistry()
	registry.MustRegister(
		collectors.NewGoCollector(),
		collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
		collector{s},
	)
	return promhttp.HandlerFor(registry, promhttp.HandlerOpts{MaxRequestsInFlight: maxScrapes})
}

// collector reads the parts' own counts, so that no hot path knows Prometheus.
type collector struct{ *Server }

// Describe names nothing in advance, so that starting needs no answer from the database.
func (collector) Describe(chan<- *prometheus.Desc) {}

func (c collector) Collect(out chan<- prometheus.Metric) {
	m, world := scrape(out), c.cfg.Manager()
	var stats oversee.WorldStats
	if world != nil {
		stats = world.Stats()
		m.zones(stats)
		m.jobs(stats)
		m.world(stats)
	}
	c.service(m, stats)
	if c.cfg.Gateway != nil {
		c.login(m)
		c.network(m)
		c.paths(m)
	}
	if c.cfg.Node != nil {
		c.links(m)
	}
	if c.cfg.Gateway == nil {
		m.gauge("manager_active", "Whether this manager runs the world, and does not stand by.", truth(world != nil))
	}
}

func (c collector) service(m scrape, stats oversee.WorldStats) {
	m.gauge("build_info", "Always 1; its labels tell the version.", 1, "version", c.cfg.Version, "goversion", runtime.Version())
	database := c.database(context.Background(), stats)
	m.gauge("database_up", "Whether the database answers and takes commits.", truth(database == nil && !stats.DatabaseAway))
	m.gauge("ready", "Whether /readyz answers 200.", truth(c.readyGiven(database, stats) == nil))
	m.drops(map[string]uint64{"log": c.cfg.LogDrops()})
}

func (c collector) links(m scrape) {
	stats := c.cfg.Node.Stats()
	m.gauge("nats_up", "Whether NATS is connected.", truth(c.cfg.Node.Away() == 0))
	if expiry := stats.CertificateExpiry; !expiry.IsZero() {
		m.gauge("nats_certificate_expiry_timestamp_seconds", "When the certificate that NATS showed expires.", float64(expiry.Unix()))
	}
	m.gauge("links", "Links that are up: a gateway's one, or one for each of a manager's gateways.", float64(stats.Links))
	m.counters("link_bytes_total", "Bytes of links' messages, without NATS's own framing.", "direction", map[string]uint64{"in": stats.BytesIn, "out": stats.BytesOut})
	m.counters("link_breaks_total", "Links that ended.", "reason", stats.Breaks)
}

func (c collector) login(m scrape) {
	m.gauge("certificate_expiry_timestamp_seconds", "When the login's certificate expires.", float64(c.cfg.Certificate.Expiry().Unix()))
	login := c.cfg.Login.Stats()
	m.counters("logins_total", "Answers of the login port.", "outcome", login.Requests)
	m.counter("login_tls_failures_total", "Connections to the login port that ended in the TLS handshake.", float64(login.TLSFailures))
	m.gauge("login_connections", "Open connections to the login port.", float64(login.Connections))
	m.counter("login_evictions_total", "Connections to the login port that were closed to make room.", float64(login.Evicted))
}

func (c collector) network(m scrape) {
	g := c.cfg.Gateway.Stats()
	m.gauge("sessions", "Sessions that are open.", float64(g.Sessions))
	m.gauge("feeds", "Feeds that are attached.", float64(g.Feeds))
	m.counters("sessions_ended_total", "Sessions that ended.", "reason", g.Ended)
	m.counters("datagrams_total", "Datagrams, junk and tunnelled ones included.", "direction", map[string]uint64{"in": g.DatagramsIn, "out": g.DatagramsOut})
	m.counters("traffic_bytes_total", "Bytes of datagrams and feeds, without IP headers.", "flow", map[string]uint64{
		"datagrams_in": g.DatagramBytesIn, "datagrams_out": g.DatagramBytesOut, "feed_out": g.FeedBytesOut,
	})
	m.counter("notices_total", "Notices sent to players.", float64(g.Notices))
	m.counter("resyncs_total", "Snapshots sent again, to feeds that returned or fell behind.", float64(g.Resyncs))
	m.gauge("open_events", "Events that await a verdict.", float64(g.OpenEvents))
	m.gauge("gateway_queued_datagrams", "Datagrams read and not yet opened.", float64(g.QueuedDatagrams))
	m.gauge("gateway_queued_bytes", "Bytes of datagrams and of zones' output that wait for the gateway.", float64(g.QueuedBytes))
	m.gauge("feed_pending_bytes", "Bytes held for feeds that read slowly.", float64(g.PendingBytes))
	m.drops(g.Drops)
}

// paths sums up the players' connections, since a series for each would have no bound.
func (c collector) paths(m scrape) {
	var roundTrips, losses []float64
	var tunnelled float64
	for _, p := range c.cfg.Gateway.Players() {
		tunnelled += truth(p.Tunnelled)
		if time.Since(p.RoundTripAt) < roundTripMemory {
			roundTrips = append(roundTrips, p.RoundTrip.Seconds())
		}
		if !p.WebSocket {
			losses = append(losses, p.Loss)
		}
	}
	m.gauge("sessions_tunnelled", "Sessions whose datagrams go by TCP, because UDP does not get through.", tunnelled)
	m.percentiles("round_trip_seconds", "Round trip of the session at a percentile; 0 with none.", roundTrips)
	m.percentiles("loss_ratio", "Share of datagrams lost by the session at a percentile; 0 with none.", losses)
}

// scrape takes the metrics for one request. Labels are given as name, value, name, value.
type scrape chan<- prometheus.Metric

func describe(name, help string, pairs []string) (_ *prometheus.Desc, values []string) {
	var names []string
	for pair := range slices.Chunk(pairs, 2) {
		names, values = append(names, pair[0]), append(values, strings.ToValidUTF8(pair[1], "?"))
	}
	return prometheus.NewDesc("superserver_"+name, help, names, nil), values
}

func (m scrape) gauge(name, help string, value float64, labels ...string) {
	desc, values := describe(name, help, labels)
	m <- prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, value, values...)
}

func (m scrape) counter(name, help string, value float64, labels ...string) {
	desc, values := describe(name, help, labels)
	m <- prometheus.MustNewConstMetric(desc, prometheus.CounterValue, value, values...)
}

func (m scrape) timings(name, help string, h histogram.Snapshot, labels ...string) {
	desc, values := describe(name, help, labels)
	m <- prometheus.MustNewConstHistogram(desc, h.Count, h.Sum, h.AtMost, values...)
}

func (m scrape) counters(name, help, label string, values map[string]uint64) {
	for key, n := range values {
		m.counter(name, help, float64(n), label, key)
	}
}

func (m scrape) drops(byReason map[string]uint64) {
	m.counters("drops_total", "What was dropped or refused.", "reason", byReason)
}

func (m scrape) percentiles(name, help string, values []float64) {
	slices.Sort(values)
	for _, percentile := range [...]int{50, 90, 99} {
		var value float64
		if len(values) > 0 {
			value = values[(len(values)*percentile+99)/100-1]
		}
		m.gauge(name, help, value, "percentile", strconv.Itoa(percentile))
	}
}

func truth(b bool) float64 {
	if b {
		return 1
	}
	return 0
}
