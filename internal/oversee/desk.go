package oversee

import (
	"context"
	"encoding/json"
	"fmt"
)

// Desk is how a backend or a support desk acts on a running world. A mistake in a request
// is a *Refusal, and changes nothing. After any other error, the outcome is not known.
type Desk interface {
	// RunJob runs a job once, and returns its Answer as JSON after the commit.
	RunJob(ctx context.Context, request JobRequest) (string, error)
	// RetryJobs makes failing jobs due now: one, those of one name, or with neither all. It returns how many.
	RetryJobs(ctx context.Context, id uint64, name, from string) (int, error)
	// Edit changes one private value, and returns after the commit.
	Edit(ctx context.Context, edit Edit) (Edited, error)
	// Locate tells where the characters are. It leaves out those that do not exist.
	Locate(ctx context.Context, uids []uint64) (map[uint64]Whereabouts, error)
}

// JobRequest asks for one run of a job.
type JobRequest struct {
	Name string
	Args string // a JSON object
	// Key is the idempotency key, or empty. Digest is equal for requests with equal arguments.
	Key, Digest string
	From        string // for the log
}

// Answer is the outcome of a job that succeeded, or that its script rejected.
type Answer struct {
	OK     bool            `json:"ok"`
	Reply  json.RawMessage `json:"reply,omitempty"`
	Reason string          `json:"reason,omitempty"`
	Detail string          `json:"detail,omitempty"`
}

// Edit is a change to one private value of a character or a shared object. Values are JSON, or empty for none.
type Edit struct {
	UID          uint64
	Object       string
	Key          string
	Value        string
	Add          *float64 // in place of Value
	Expect       *string  // if set, the value that it must replace
	Reason, From string
}

// Edited is a value before and after an Edit.
type Edited struct{ Was, Value string }

// Whereabouts is where a character is, or would appear.
type Whereabouts struct {
	Online        bool
	Zone          string // the id of the zone that has it now, if any
	Map, Instance string
}

// Refusal is a request that was not carried out.
type Refusal struct{ Code, Message string }

func (r *Refusal) Error() string { return r.Message }

// Refuse returns a *Refusal.
func Refuse(code, format string, args ...any) error {
	return &Refusal{code, fmt.Sprintf(format, args...)}
}

// The codes of a Refusal.
const (
	BadRequest   = "bad_request"
	BadArgs      = "bad_args"
	NoJob        = "no_job"
	NoCharacter  = "no_character"
	KeyReused    = "key_reused"
	Changed      = "changed"
	TooMany      = "too_many"
	ScriptFailed = "script_error"
	Busy         = "busy"
)
