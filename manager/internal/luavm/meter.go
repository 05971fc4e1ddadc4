package luavm

import (
	"math/rand/v2"
	"time"
)

// sampleOneIn spares most short handlers, such as a step's, two readings of the clock.
const sampleOneIn = 16

// startMeter returns the time if this call is one of the sample.
func (vm *VM) startMeter() (began time.Time) {
	if vm.spent != nil && rand.Uint32()%sampleOneIn == 0 {
		began = time.Now()
	}
	return began
}

// stopMeter books an outermost call. The budget reads the clock once a call has
// run checkEvery steps, so the rest of a long call is always counted, and only the first
// steps are estimated from the sample.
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
