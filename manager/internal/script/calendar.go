package script

import (
	"errors"
	"fmt"
	"strings"
	"time"
	_ "time/tzdata" // for a machine that has no time zones installed

	"github.com/robfig/cron/v3"

	"github.com/superserver/superserver/internal/store"
)

// calendar is a cron line in a time zone. On the days when the clocks change, a job with fixed hours still
// runs once for each of its times. A job whose hour is * follows real time instead.
type calendar struct {
	text     string // the line and the time zone, by which a reload sees a change
	schedule cron.Schedule
	zone     *time.Location
	hourly   bool
}

func newCalendar(line, timeZone string, now time.Time) (*calendar, error) {
	const form = `cron has five fields (minute, hour, day, month, and weekday from 0 for Sunday), as in "0 4 * * *"`
	fields := strings.Fields(line)
	line = strings.Join(fields, " ")
	c := &calendar{text: line + " " + timeZone}
	var err error
	if len(fields) != 5 || strings.Contains(line, "=") {
		return nil, errors.New(form)
	}
	if len(c.text) > store.MaxCron {
		return nil, fmt.Errorf("cron and time_zone together may have at most %d bytes", store.MaxCron)
	}
	if c.schedule, err = cron.ParseStandard(line); err != nil {
		return nil, fmt.Errorf("%s: %w", form, err)
	}
	// "Local" would differ between the machines of a cluster.
	if c.zone, err = time.LoadLocation(timeZone); err != nil || timeZone == "Local" {
		return nil, fmt.Errorf(`there is no time zone %q; give a name such as "Europe/Berlin"`, timeZone)
	}
	if c.hourly = fields[1] == "*"; c.next(now).IsZero() {
		return nil, fmt.Errorf("the cron line %q names a day that never comes", line)
	}
	return c, nil
}

// next is the first time after the given one, or zero if there is none within five years.
func (c *calendar) next(after time.Time) time.Time {
	if c.hourly {
		return c.schedule.Next(after.In(c.zone))
	}
	// Search in wall-clock time, in which no minute is skipped or repeated.
	for shown := clockFace(after.In(c.zone)); ; {
		if shown = c.schedule.Next(shown); shown.IsZero() {
			return shown
		}
		if t := c.whenShown(shown); t.After(after) {
			return t
		}
	}
}

// clockFace returns the time in UTC that has the same date, hour, minute and second.
func clockFace(t time.Time) time.Time {
	_, offset := t.Zone()
	return t.UTC().Add(time.Duration(offset) * time.Second)
}

// whenShown is the reverse of clockFace. For a time that the clocks skip, it is the moment of the skip.
func (c *calendar) whenShown(shown time.Time) time.Time {
	t := time.Date(shown.Year(), shown.Month(), shown.Day(), shown.Hour(), shown.Minute(), 0, 0, c.zone)
	switch began, ends := t.ZoneBounds(); clockFace(t).Compare(shown) {
	case 1:
		return began
	case -1:
		return ends
	}
	return t
}
