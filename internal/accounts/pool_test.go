package accounts

import (
	"errors"
	"net/netip"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

func sourceNumber(i int) netip.Prefix {
	return Source(netip.AddrFrom4([4]byte{10, 0, byte(i >> 8), byte(i)}))
}

func TestHashingTakesHalfOfTheProcessors(t *testing.T) {
	for processors, want := range map[int]time.Duration{1: 63, 2: 32, 4: 16, 128: 32 / maxWorkers} {
		synctest.Test(t, func(t *testing.T) {
			p, start := newPool(processors), time.Now()
			var wg sync.WaitGroup
			for i := range 32 {
				wg.Go(func() { _ = p.run(t.Context(), sourceNumber(i), func() { time.Sleep(hashTime) }) })
			}
			if wg.Wait(); time.Since(start) != want*hashTime {
				t.Errorf("32 hashes on %d processors took %v, want %v", processors, time.Since(start), want*hashTime)
			}
		})
	}
}

func TestOneAddressCannotFillTheQueue(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := newPool(2)
		var wg sync.WaitGroup
		defer wg.Wait()
		for range 1000 {
			wg.Go(func() { _ = p.run(t.Context(), sourceNumber(0), func() { time.Sleep(hashTime) }) })
		}
		synctest.Wait()
		if err := p.run(t.Context(), sourceNumber(1), func() {}); err != nil {
			t.Error(err)
		}
	})
}

func TestTheWaitForAHashIsBounded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, start := newPool(2), time.Now()
		var wg sync.WaitGroup
		defer wg.Wait()
		wg.Go(func() { _ = p.run(t.Context(), sourceNumber(0), func() { time.Sleep(time.Minute) }) })
		synctest.Wait()
		if err := p.run(t.Context(), sourceNumber(1), func() {}); !errors.Is(err, ErrBusy) || time.Since(start) != maxQueueWait {
			t.Errorf("got %v after %v", err, time.Since(start))
		}
	})
}
