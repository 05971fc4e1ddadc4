package luavm

import (
	"fmt"
	"math"
	"regexp"
	"strings"
	"time"
	_ "time/tzdata" // for machines that have no time zones of their own

	"github.com/ncruces/go-strftime"
	lua "github.com/yuin/gopher-lua"

	"github.com/superserver/superserver/manager/internal/luavm/internals"
)

const (
	// The first second of the year 1, and the last of 9999.
	firstTime, lastTime = -62_135_596_800, 253_402_300_799
	// maxDateFormat bounds a format, which can grow to twelve times its length.
	maxDateFormat = 10_000
	// maxTimeZones is how many a VM keeps loaded, and timeZoneSteps the cost of loading one.
	maxTimeZones, timeZoneSteps = 500, 5000
)

// osLibrary is the part of Lua's that tells the time. Its local time is UTC on every machine.
func osLibrary() library {
	return library{
		"clock":    func(c call) int { return c.result(lua.LNumber(c.vm.now().Sub(c.vm.began).Seconds())) },
		"date":     osDate,
		"difftime": func(c call) int { return c.result(lua.LNumber(c.integer(1) - c.integerOr(2, 0))) },
		"time":     osTime,
	}
}

func osTime(c call) int {
	if !c.given(1) {
		return c.result(lua.LNumber(c.vm.now().Unix()))
	}
	c.vm.spend(32)
	date := c.table(1)
	const required = -1
	field := func(name string, absent int) int {
		x, ok := asNumber(date.RawGetString(name))
		switch {
		case !ok && absent == required:
			c.raise("field '" + name + "' missing in date table")
		case !ok:
			return absent
		case !(math.Abs(x) <= math.MaxInt32):
			c.raise("field '" + name + "' is out-of-bound")
		}
		return int(x)
	}
	day, month, year := field("day", required), time.Month(field("month", required)), field("year", required)
	return c.result(lua.LNumber(time.Date(year, month, day, field("hour", 12), field("min", 0), field("sec", 0), 0, time.UTC).Unix()))
}

func osDate(c call) int {
	format, t := "%c", c.vm.now()
	if c.given(1) {
		format = c.string(1)
	}
	if len(format) > maxDateFormat {
		c.badArgument(1, fmt.Sprintf("format too long: the limit is %d bytes", maxDateFormat))
	}
	if c.given(2) {
		seconds := c.number(2)
		if !(seconds >= firstTime && seconds <= lastTime) {
			c.badArgument(2, "time must be in seconds, within the years 1 to 9999")
		}
		t = time.Unix(int64(seconds), 0)
	}
	format, inUTC := strings.CutPrefix(format, "!")
	if t = t.UTC(); c.given(3) {
		if inUTC {
			c.badArgument(1, "a format that begins with ! is for UTC: remove the !, or the time zone")
		}
		t = t.In(c.timeZone(3))
	}
	c.vm.spend(32 + 8*len(format))
	if format == "*t" {
		return c.result(c.dateTable(t))
	}
	return c.text(strftime.Format(format, t))
}

func (c call) dateTable(t time.Time) *lua.LTable {
	date := internals.NewTable(c.L, 0, 0)
	c.vm.allocate(tableBytes)
	for _, field := range []struct {
		name  string
		value int
	}{
		{"year", t.Year()}, {"month", int(t.Month())}, {"day", t.Day()}, {"hour", t.Hour()}, {"min", t.Minute()}, {"sec", t.Second()},
		{"wday", int(t.Weekday()) + 1}, {"yday", t.YearDay()},
	} {
		c.rawSet(date, lua.LString(field.name), lua.LNumber(field.value))
	}
	c.rawSet(date, lua.LString("isdst"), lua.LBool(t.IsDST()))
	return date
}

var timeZoneName = regexp.MustCompile(`^[A-Z][\w+-]{0,30}(/[A-Z][\w+-]{0,30}){0,2}$`)

func (c call) timeZone(n int) *time.Location {
	name, loaded := c.string(n), c.vm.timeZones
	if zone := loaded[name]; zone != nil {
		return zone
	}
	c.vm.spend(timeZoneSteps)
	if name != "Local" && timeZoneName.MatchString(name) { // Go's Local differs from machine to machine
		if zone, err := time.LoadLocation(name); err == nil {
			if len(loaded) == maxTimeZones {
				clear(loaded)
			}
			loaded[name] = zone
			return zone
		}
	}
	c.badArgument(n, fmt.Sprintf(`unknown time zone %.40q: write one such as "Europe/Berlin" or "America/New_York"`, name))
	return nil
}
