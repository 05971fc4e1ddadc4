package zone

import (
	"cmp"
	"encoding/json"
	"math"
	"reflect"

	"github.com/superserver/superserver/internal/oversee"
	"github.com/superserver/superserver/internal/store"
)

// An operator's edit is a transaction in the zone that has the value, so it cannot cross
// a script's write. Its record goes in the same commit.

// EditPlayer edits a player's value, and calls done after the commit. It reports whether the player is here.
func (z *Zone) EditPlayer(session *Session, e oversee.Edit, done func(oversee.Edited, error)) (here bool) {
	p := z.sessions[session]
	if p == nil {
		return false
	}
	z.begin()
	edited, err := z.edit(&p.Values, e)
	if z.end("edit", ifRoom, nil) != nil {
		err = oversee.Refuse(oversee.Busy, "%s", errBusy.Detail)
	}
	z.afterCommit(&z.outbox.lane, z.txn.needs, 0, func() { done(edited, err) })
	if err == nil && edited.Was != edited.Value {
		z.hook(Sync, p) // in which scripts tell a client what it owns
		z.runFollowUps()
	}
	return true
}

// EditObject is EditPlayer for a shared object, which a task fetches from whichever zone has it.
func (z *Zone) EditObject(e oversee.Edit, done func(oversee.Edited, error)) {
	body := &objectEdit{zone: z, edit: e}
	v := &openVerdict{deadline: z.now.Add(MaxEventWait), give: func(_ string, rejection *Rejection, needs uint64) {
		if rejection != nil {
			body.err = oversee.Refuse(oversee.Busy, "%s", rejection.explain())
		}
		z.afterCommit(&z.outbox.lane, needs, 0, func() { done(body.edited, body.err) })
	}}
	z.startWhole("edit", v, func() (TaskConfig, error) {
		return TaskConfig{What: "edit", Body: func() Body { return body }}, nil
	})
}

type objectEdit struct {
	zone   *Zone
	edit   oversee.Edit
	edited oversee.Edited
	err    error
}

func (o *objectEdit) Reply() string { return "" }

func (o *objectEdit) Resume(wake any) (done bool, err error) {
	held, ok := wake.([]Held)
	if !ok {
		if held, err = o.zone.Hold([]string{o.edit.Object}); held == nil {
			return err != nil, err
		}
	}
	o.edited, o.err = o.zone.edit(&held[0].object.Values, o.edit)
	return true, nil
}

// edit changes nothing if it fails.
func (z *Zone) edit(v *Values, e oversee.Edit) (oversee.Edited, error) {
	edited, err := v.edit(e)
	if err == nil && edited.Was != edited.Value {
		record := EditRecord(e, edited, z.now.UnixMilli())
		z.onApply(func() {
			b := z.ledger.open
			b.edits, b.bytes = append(b.edits, record), b.bytes+rowBytes+len(record.Was)+len(record.Value)
		})
	}
	return edited, err
}

// EditStored works out an edit of a character who is in no zone, under the limits that a zone has.
func EditStored(values map[string]string, e oversee.Edit) (oversee.Edited, error) {
	var v Values
	v.load(&Zone{txn: transaction{open: true}}, values, entityQuota)
	return v.edit(e)
}

// EditRecord is what the store keeps of an edit.
func EditRecord(e oversee.Edit, edited oversee.Edited, at int64) store.Edit {
	return store.Edit{At: at, Character: e.UID, Object: e.Object, Key: e.Key, Was: edited.Was, Value: edited.Value, Reason: e.Reason, From: e.From}
}

func (v *Values) edit(e oversee.Edit) (oversee.Edited, error) {
	edited := oversee.Edited{Was: v.Get(e.Key), Value: e.Value}
	was := decoded(edited.Was)
	if e.Expect != nil && !reflect.DeepEqual(was, decoded(*e.Expect)) {
		return edited, oversee.Refuse(oversee.Changed, "%q is now %.200s and not what was expected, so nothing changed", e.Key, cmp.Or(edited.Was, "not set"))
	}
	if e.Add != nil {
		old, isNumber := was.(float64)
		sum := old + *e.Add
		if !isNumber && was != nil {
			return edited, oversee.Refuse(oversee.BadRequest, "%q is %.200s, which is no number to add to", e.Key, edited.Was)
		}
		if !(math.Abs(sum) < 1<<53) {
			return edited, oversee.Refuse(oversee.BadRequest, "%q would reach 2^53, where numbers stop being exact", e.Key)
		}
		text, _ := json.Marshal(sum) // it is finite
		edited.Value = string(text)
	}
	if err := v.Set(e.Key, edited.Value); err != nil {
		return edited, oversee.Refuse(oversee.BadRequest, "%v", err)
	}
	return edited, nil
}

// decoded is nil for an empty text.
func decoded(text string) (value any) {
	_ = json.Unmarshal([]byte(text), &value)
	return value
}
