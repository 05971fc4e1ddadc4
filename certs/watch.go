package certs

import (
	"context"
	"crypto/sha256"
	"log/slog"
	"time"
)

const (
	// pollEvery paces the look at the files. Reading them afresh sees through
	// swapped links and mounts, which a watch on the folder would miss.
	pollEvery = time.Second
	// reviewEvery paces the warnings, and a development certificate's renewal.
	reviewEvery = 6 * time.Hour
	// A certificate is near its end with warnBefore left, or a fifth of its life if
	// that is less. ACME clients renew at a third, so by then a renewal has failed.
	warnBefore = 14 * day
	warnShare  = 5
)

// Watch keeps the pair current until ctx ends. It takes up changed files within
// a few seconds and renews a development certificate that is due. It logs each
// change, each pair that it refuses, and an expiry that is near.
func (p *Pair) Watch(ctx context.Context, log *slog.Logger) {
	var polls <-chan time.Time
	if len(p.files) > 0 {
		polls = time.Tick(pollEvery)
	}
	reviews := time.Tick(reviewEvery)
	p.warn(log)
	for tried, last := p.loaded, p.loaded; ; {
		select {
		case <-ctx.Done():
			return
		case <-reviews:
			p.renew(log)
		case <-polls:
			// Two files are not replaced in one step, so wait until both have stopped changing.
			now := fingerprint(p.files)
			if now == last && now != tried {
				tried = now
				p.renew(log)
			}
			last = now
		}
	}
}

func (p *Pair) renew(log *slog.Logger) {
	old := p.current.Load().Leaf
	if err := p.Reload(); err != nil {
		log.Error("cannot use the certificate's files", "error", err)
	} else if !p.current.Load().Leaf.Equal(old) {
		log.Info("serving a new certificate", "expires", p.Expiry())
	}
	p.warn(log)
}

func (p *Pair) warn(log *slog.Logger) {
	leaf := p.current.Load().Leaf
	switch left := time.Until(leaf.NotAfter); {
	case left <= 0:
		log.Error("the certificate has expired, and nobody can log in: renew it", "expired", leaf.NotAfter)
	case left < min(warnBefore, leaf.NotAfter.Sub(leaf.NotBefore)/warnShare):
		log.Warn("the certificate expires soon: renew it", "expires", leaf.NotAfter, "days_left", int(left/day))
	}
}

// fingerprint changes when a file's content does, or whether it can be read.
func fingerprint(files []string) string {
	sum := sha256.New()
	for _, file := range files {
		text, _ := readPEM("file", file) // Reload says why
		sum.Write(append(text, 0))
	}
	return string(sum.Sum(nil))
}
