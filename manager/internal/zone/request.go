package zone

import (
	"encoding/json"

	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/oversee"
	"github.com/superserver/superserver/internal/store"
)

// RunRequest runs a job for a backend or an operator, and calls done after the commit. If the request has an
// idempotency key, the answer is stored under it in that commit. The caller has checked that the key is new.
func (z *Zone) RunRequest(r oversee.JobRequest, done func(answer string, err error)) {
	z.startJob(r.Name, r.Args, &openVerdict{stored: r.Key != "", give: func(reply string, rejection *Rejection, needs uint64) {
		if rejection != nil && !rejection.Own {
			done("", refusalOf(rejection))
			return
		}
		outcome := oversee.Answer{OK: true, Reply: json.RawMessage(reply)}
		if rejection != nil {
			outcome = oversee.Answer{Reason: rejection.Reason, Detail: rejection.Detail}
		}
		answer, _ := json.Marshal(outcome) // of strings, and JSON that a script encoded
		if b := z.ledger.open; r.Key != "" {
			b.receipts = append(b.receipts, store.Receipt{Job: r.Name, Key: r.Key, Digest: r.Digest, Answer: string(answer), At: z.now.UnixMilli()})
			b.bytes, needs = b.bytes+rowBytes+len(answer), b.number
		}
		z.afterCommit(&z.outbox.lane, needs, len(answer), func() { done(string(answer), nil) })
	}})
}

func refusalOf(rejection *Rejection) error {
	code := oversee.Busy
	switch rejection.Reason {
	case events.ReasonUnknownEvent:
		code = oversee.NoJob
	case events.ReasonBadArgs:
		code = oversee.BadArgs
	case events.ReasonScriptError:
		code = oversee.ScriptFailed
	}
	return oversee.Refuse(code, "%s", rejection.explain())
}
