package admin

import (
	"time"

	"github.com/superserver/superserver/internal/oversee"
)

// zones labels by map, so that an instance that has ended leaves no series behind.
func (m scrape) zones(stats oversee.WorldStats) {
	m.gauge("max_instances", "The limit of instances.", float64(stats.MaxInstances))
	for _, z := range stats.ByMap() {
		m.gauge("players", "Players in a zone.", float64(z.Players), "zone", z.Name)
		m.gauge("npcs", "NPCs in a zone.", float64(z.NPCs), "zone", z.Name)
		m.gauge("tasks", "Tasks and timers in a zone.", float64(z.Tasks), "zone", z.Name)
		m.gauge("script_memory_bytes", "About what a zone's scripts keep in Lua.", float64(z.ScriptBytes), "zone", z.Name)
		m.gauge("queued", "Inputs that wait for a zone.", float64(z.Queued), "zone", z.Name)
		m.gauge("held", "Verdicts and notices that wait for a commit.", float64(z.Held), "zone", z.Name)
		m.gauge("commit_wait_seconds", "How long a zone's commit in progress has taken.", z.CommitWait.Seconds(), "zone", z.Name)
		if z.Instanced != nil {
			m.instances(z)
			continue
		}
		m.counter("zone_ticks_total", "Ticks of a zone, with those that it had no need of; 20 a second when it keeps up.", float64(z.Ticks+z.Rested), "zone", z.Name)
		m.counter("zone_tick_seconds_total", "Time that a zone spent in ticks.", z.TickTime.Seconds(), "zone", z.Name)
	}
}

// instances has counters of its own, since a map's ticks grow with its instances and stop with the last.
func (m scrape) instances(z oversee.MapStats) {
	var age time.Duration
	if !z.LastTick.IsZero() {
		age = max(time.Since(z.LastTick), 0)
	}
	m.gauge("instances", "Instances of a map that have not ended.", float64(z.Instanced.Instances), "zone", z.Name)
	m.gauge("instance_tick_age_seconds", "The longest that one of a map's instances has waited for a tick.", age.Seconds(), "zone", z.Name)
	m.counter("instances_opened_total", "Instances of a map that were opened.", float64(z.Instanced.Opened), "zone", z.Name)
	m.counter("instance_ticks_total", "Ticks of a map's instances.", float64(z.Ticks), "zone", z.Name)
	m.counter("instance_ticks_missed_total", "Ticks that a map's instances were too late for.", float64(z.Instanced.Missed), "zone", z.Name)
	m.counter("instance_tick_seconds_total", "Time that a map's instances spent in ticks.", z.TickTime.Seconds(), "zone", z.Name)
}

// jobs labels them by "name", because Prometheus keeps "job" for its targets.
func (m scrape) jobs(stats oversee.WorldStats) {
	for name, job := range stats.Jobs {
		m.gauge("jobs", "Stored jobs, which wait for their time or run.", float64(job.Stored), "name", name)
		m.gauge("jobs_failing", "Stored jobs whose last run failed.", float64(job.Failing), "name", name)
	}
	m.counters("job_runs_total", "Runs of stored jobs.", "outcome", map[string]uint64{"done": stats.JobsDone, "failed": stats.JobFailures})
}

func (m scrape) world(stats oversee.WorldStats) {
	m.counter("events_total", "Events that reached a zone.", float64(stats.Events))
	m.timings("tick_seconds", "How long zones' ticks took.", stats.Ticks)
	const verdicts = "From an event's arrival at the manager to its verdict's leaving, with any commit. One step in 16 is timed."
	m.timings("verdict_seconds", verdicts, stats.StepVerdicts, "kind", "step")
	m.timings("verdict_seconds", verdicts, stats.Verdicts, "kind", "other")
	m.counter("commits_total", "Transactions committed.", float64(stats.Commits.Count))
	m.timings("commit_seconds", "How long commits took, with their retries.", stats.Commits)
	m.counter("shared_claims_total", "Times that a shared object was loaded into a zone.", float64(stats.Claims))
	m.counter("database_retries_total", "Calls to the database that failed and were tried again.", float64(stats.Retries))
	m.counter("zone_reloads_total", "Times that a zone ended its sessions and was read again from the database.", float64(stats.ZoneReloads))
	m.counter("script_errors_total", "Handlers and tasks that failed.", float64(stats.ScriptErrors))
	for file, script := range stats.Scripts {
		m.counter("script_file_errors_total", "Errors raised on a file's lines.", float64(script.Errors), "file", file)
		m.counter("script_seconds_total", "Time in the handlers and tasks that a file defines, partly sampled.", script.Time.Seconds(), "file", file)
	}
	for event, took := range stats.EventTimes {
		m.counter("event_seconds_total", "Time that zones spent on an event, with the handlers and tasks that it set off.", took.Seconds(), "event", event)
	}
	m.drops(stats.Drops)
}
