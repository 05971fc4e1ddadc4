package realm

import (
	"strings"
	"testing"
	"time"

	"github.com/superserver/superserver/events"
)

const jobsScript = `
event "go" { run = function(player, args) player:travel(args.to) end }
event "order" { run = function(player, args)
  player:add("orders", 1)
  schedule(args.job, now() + (args.delay or 0), { uid = player.uid })
end }
event "regret" { run = function() schedule("deliver", now(), { uid = 1 }) reject("no") end }
event "mend" { run = function() zone:set("mended", true) end }
job "deliver" { run = function(args)
  shared.hold("depot"):add("runs", 1)
  zone:add("runs", 1)
  post(args.uid, "parcel")
end }
job "refuse" { run = function() log("ran") reject("no") end }
job "flaky" { run = function()
  log("ran")
  shared.hold("depot"):add("runs", 1)
  if not zone:get("mended") then error("broken") end
end }
job "slow" { run = function() log("ran") wait(3600) end }
on("post", function(player) player:add("parcels", 1) end)`

// countRuns counts the lines that scripts log.
func (f *fixture) countRuns() *int {
	runs := new(int)
	f.cfg.Print = func(_, _, _ string) { *runs++ }
	return runs
}

func TestAScheduledJobRunsOnceThroughACrashAtAnyMoment(t *testing.T) {
	for _, phase := range []string{"as it is scheduled", "as it runs"} {
		t.Run(phase, func(t *testing.T) {
			atEveryStep(t, func(t *testing.T, reach func(*fixture)) {
				f := newFixture(t, Config{World: threeZones(jobsScript)})
				ana := f.enter("ana")
				ana.ask("go", travelTo("b"))
				ana.send("order", `{"job":"deliver","delay":10}`)
				if phase == "as it runs" {
					f.RunUntilIdle()
					f.now = f.now.Add(11 * time.Second)
				}
				tickOnEachStep(f)
				reach(f)
				confirmed := len(ana.verdicts) - 1
				f.crash(time.Minute)
				ana = f.enter("ana")
				f.skip(time.Hour)
				orders := ana.stored("orders")
				expect(t, "a confirmed order is stored", orders >= confirmed, true)
				expect(t, "runs by the object, the zone and the player", [3]int{f.stored("depot", "runs"), f.number("a", "runs"), ana.stored("parcels")}, [3]int{orders, orders, orders})
				expect(t, "jobs left", len(f.Stats().Jobs), 0)
			})
		})
	}
}

// tickOnEachStep lets a tick pass with each call to the database, since jobs start at ticks.
func tickOnEachStep(f *fixture) {
	m, async := f.Manual, f.async
	f.async = func(fn func()) {
		async(func() {
			fn()
			m.now = m.now.Add(50 * time.Millisecond)
		})
	}
}

func TestAJobRunsNeitherEarlyNorAfterARejection(t *testing.T) {
	f := newFixture(t, Config{World: threeZones(jobsScript)})
	ana := f.enter("ana")
	ana.ask("regret", "")
	ana.ask("order", `{"job":"deliver","delay":5}`)
	f.Advance(4900 * time.Millisecond)
	expect(t, "runs before its time", f.stored("depot", "runs"), 0)
	f.Advance(200 * time.Millisecond)
	expect(t, "runs just after it", f.stored("depot", "runs"), 1)
}

func TestAFailingJobIsTriedAtGrowingPausesUntilItSucceeds(t *testing.T) {
	f, _ := watchedFixture(t, threeZones(jobsScript))
	runs, ana := f.countRuns(), f.enter("ana")
	ana.ask("order", `{"job":"flaky"}`)
	f.Advance(20 * time.Second)
	expect(t, "tries at 0, 1, 3, 7 and 15 s", *runs, 5)
	f.crash(0)
	if stats := f.Stats().Jobs["flaky"]; stats.Stored != 1 || stats.Failing != 1 || !strings.Contains(stats.Error, "broken") {
		t.Errorf("after a restart the operator sees %+v", stats)
	}
	f.enter("ana").ask("mend", "")
	f.skip(time.Minute)
	expect(t, "runs that took effect", f.stored("depot", "runs"), 1)
	expect(t, "jobs left", len(f.Stats().Jobs), 0)
}

func TestAJobsOwnRejectionEndsItAndItsTimeLimitDoesNot(t *testing.T) {
	for job, want := range map[string]int{"refuse": 1, "slow": 2} {
		f, _ := watchedFixture(t, threeZones(jobsScript))
		runs := f.countRuns()
		f.enter("ana").ask("order", `{"job":"`+job+`"}`)
		f.Advance(90 * time.Second)
		expect(t, "runs of "+job, *runs, want)
		expect(t, "stored", f.Stats().Jobs[job].Stored, want-1)
	}
}

func TestJobsPastTheLimitOfTheirNameAreAnError(t *testing.T) {
	f, mistakes := watchedFixture(t, threeZones(jobsScript))
	f.jobs.limit = 2
	ana := f.enter("ana")
	for _, want := range []string{"", "", events.ReasonScriptError} {
		expect(t, "the verdict", ana.ask("order", `{"job":"deliver","delay":60}`), want)
	}
	expectOne(t, *mistakes, `2 jobs named "deliver"`)
	expect(t, "another name has room", ana.ask("order", `{"job":"refuse","delay":60}`), "")
}

func TestMoreJobsThanMayRunAtOnceAllRun(t *testing.T) {
	f := newFixture(t, Config{World: threeZones(jobsScript + `
		event "many" { run = function() for _ = 1, 700 do schedule("deliver", now(), { uid = 99 }) end end }`)})
	f.enter("ana").ask("many", "")
	f.Advance(5 * time.Second)
	expect(t, "runs", f.stored("depot", "runs"), 700)
}

func cronWorld(line, timeZone string) string {
	return `job "reset" { cron = "` + line + `", time_zone = "` + timeZone + `", run = function()
		local log = shared.hold("log")
		log:set("at" .. log:add("runs", 1), math.floor(now() / 60))
	end }`
}

func TestACronJobRunsOnceOnBothDaysThatTheClocksChange(t *testing.T) {
	for name, c := range map[string]struct {
		line, timeZone, from string
		want                 []string // in UTC
	}{
		"the hour that Berlin skips":     {"30 2 * * *", "Europe/Berlin", "2027-03-26 12:00", []string{"03-27 01:30", "03-28 01:00", "03-29 00:30"}},
		"the hour that Berlin repeats":   {"30 2 * * *", "Europe/Berlin", "2027-10-29 12:00", []string{"10-30 00:30", "10-31 01:30", "11-01 01:30"}},
		"the hour that New York skips":   {"30 2 * * *", "America/New_York", "2027-03-12 12:00", []string{"03-13 07:30", "03-14 07:00", "03-15 06:30"}},
		"the hour that New York repeats": {"30 1 * * *", "America/New_York", "2027-11-05 12:00", []string{"11-06 05:30", "11-07 05:30", "11-08 06:30"}},
		"the midnight that Havana skips": {"0 0 * * *", "America/Havana", "2027-03-12 12:00", []string{"03-13 05:00", "03-14 05:00", "03-15 04:00"}},
		"an hour after the change":       {"0 4 * * *", "Europe/Berlin", "2027-03-26 12:00", []string{"03-27 03:00", "03-28 02:00", "03-29 02:00"}},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, Config{World: threeZones("")})
			f.cfg.World, f.now = threeZones(cronWorld(c.line, c.timeZone)), must(time.Parse("2006-01-02 15:04", c.from))
			f.crash(0)
			for range 3 * 48 {
				f.Advance(200 * time.Millisecond)
				if f.SetTime(f.now.Add(30*time.Minute - 200*time.Millisecond)); f.now.Day()%2 == 0 && f.now.Minute() == 0 {
					f.crash(0)
				}
			}
			var got []string
			for i := range f.stored("log", "runs") {
				got = append(got, time.Unix(int64(f.stored("log", "at"+string(rune('1'+i))))*60, 0).UTC().Format("01-02 15:04"))
			}
			expect(t, "its runs", strings.Join(got, ", "), strings.Join(c.want, ", "))
		})
	}
}

func TestCronTimesMissedWhileTheServerWasDownGiveOneRun(t *testing.T) {
	f := newFixture(t, Config{World: threeZones(cronWorld("0 * * * *", "UTC"))})
	f.Advance(time.Second)
	f.crash(10 * time.Hour)
	f.Advance(5 * time.Second)
	expect(t, "runs", f.stored("log", "runs"), 1)
}

func TestAReloadChangesAndRemovesCronJobs(t *testing.T) {
	f := newFixture(t, Config{World: threeZones(cronWorld("0 0 1 1 *", "UTC"))})
	f.Advance(time.Second)
	for _, source := range []string{cronWorld("* * * * *", "UTC"), ""} {
		if err := f.Reload(t.Context(), threeZones(source)); err != nil {
			t.Fatal(err)
		}
		f.Advance(time.Minute + time.Second)
		expect(t, "runs", f.stored("log", "runs"), 1)
	}
	expect(t, "jobs left", len(f.Stats().Jobs), 0)
}

func TestJobsThatHangHoldUpNoJobOfAnotherName(t *testing.T) {
	f := newFixture(t, Config{World: threeZones(jobsScript + `
		event "many" { run = function() for _ = 1, 1500 do schedule("slow", now()) end end }`)})
	runs, ana := f.countRuns(), f.enter("ana")
	ana.ask("many", "")
	f.Advance(3 * time.Second)
	ana.ask("order", `{"job":"deliver"}`)
	f.Advance(3 * time.Second)
	expect(t, "deliveries", f.stored("depot", "runs"), 1)
	expect(t, "slow jobs that run", *runs, 256)
}
