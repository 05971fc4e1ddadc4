package realm

import (
	"testing"
	"time"
)

func TestAZonesMemoryIsCountedAgainOnlyOnceAScriptHasRun(t *testing.T) {
	f := newFixture(t, Config{World: worldOf(`after(45, function() zone.state.text = ("x"):rep(1e6) end)`, "a")})
	run := f.runners()[0]
	f.Advance(time.Second)
	first := run.memory.due
	if f.Advance(40 * time.Second); first.IsZero() || !run.memory.due.Equal(first) {
		t.Errorf("the first count set the next for %v, and now it is for %v", first, run.memory.due)
	}
	if f.Advance(5 * time.Second); run.gauges.scriptBytes.Load() < 1e6 {
		t.Errorf("1 MB counts as %d bytes", run.gauges.scriptBytes.Load())
	}
}
