package luavm

import (
	"math/rand/v2"
	"time"
)

// Only one call in sampleOneIn is timed from its start, which saves most short
// handlers two readings of the clock.
const sampleOneIn = 16

// startMeter returns the time if this call is one of the sample.
func (vm *VM) startMeter() (began time.Time) {
	if vm.spent != nil && rand.Uint32()%sampleOneIn == 0 {
		began = time.Now()
	}
	return began
}

// stopMeter reports the time that an outermost call took. The budget reads the clock after checkEvery steps, so
// the time from then on is exact. The time before that is estimated from the sampled calls.
func (vm *VM) stopMeter(file string, began time.Time) {
	long := vm.budget.checks > 0
	if vm.spent == nil || file == "" || !long && began.IsZero() {
		return
	}
	var took time.Duration
	firstEnd := time.Now()
	if long {
		took, firstEnd = firstEnd.Sub(vm.budget.firstCheck), vm.budget.firstCheck
	}
	if !began.IsZero() {
		took += sampleOneIn * firstEnd.Sub(began)
	}
	vm.spent(file, took)
}
