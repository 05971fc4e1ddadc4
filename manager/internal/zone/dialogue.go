package zone

import (
	"encoding/json"
	"fmt"
	"maps"
	"time"

	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/protocol/wire"
)

// Answer wakes a task that asked. Number counts from 1, and is 0 if the player
// dismissed the prompt, walked away, left or took too long.
type Answer struct {
	Number int
	Choice string
}

// prompt is a question that a task waits on. A player has one at a time.
type prompt struct {
	wire.Prompt
	data    string // as sent
	npc     *Entity
	task    *Task
	expires time.Time
	needs   uint64
}

var (
	errTooFar     = &Rejection{Reason: events.ReasonTooFar, Detail: "walk closer first"}
	errNotAnNPC   = &Rejection{Reason: events.ReasonNoTarget, Detail: "the player sees no such NPC"}
	errNoPrompt   = &Rejection{Reason: events.ReasonNoPrompt, Detail: "that question is no longer open"}
	errNoSuchPick = &Rejection{Reason: events.ReasonBadArgs, Detail: "choice: the prompt has fewer choices"}
)

// interact starts an NPC's dialogue, and runs it to its first wait as part of
// the event. A player has one dialogue with an NPC at a time, so that a reward
// cannot be reached twice in parallel.
func (z *Zone) interact(p *Player, id events.EntityID) (string, error) {
	e := p.Seen(id)
	switch {
	case e == nil || e.Player != nil:
		return "", errNotAnNPC
	case !e.inReach(p, 0):
		return "", errTooFar
	}
	maps.DeleteFunc(p.dialogues, func(_ *Entity, t *Task) bool { return t.ended })
	if t := p.dialogues[e]; t != nil {
		if q := p.prompt; q != nil && q.task == t {
			z.notify(p, q.needs, wire.NoticePrompt, q.data)
		}
		return "", nil
	}
	reply, body, err := z.rules.Interact(e, p)
	if err != nil || body == nil || e.gone {
		return reply, err
	}
	t, err := z.newTask(TaskConfig{What: "dialogue", Owner: e})
	if err != nil {
		return "", err
	}
	if p.dialogues == nil {
		p.dialogues = map[*Entity]*Task{}
	}
	p.dialogues[e], t.body = t, body
	done, err := z.resume(t, nil)
	if done {
		z.onApply(t.end)
	}
	return reply, err
}

// Ask makes the running task wait for a player's Answer. npc is who asks, or nil.
func (z *Zone) Ask(npc *Entity, p *Player, text string, choices []string) error {
	z.prompts++
	q := &prompt{Prompt: wire.Prompt{ID: z.prompts, Text: text, Choices: choices}, npc: npc, expires: z.now.Add(promptTimeout)}
	if npc != nil {
		if npc.gone {
			return npc.errGone()
		}
		q.From, q.Name = npc.ID, npc.name
	}
	for _, line := range append([]string{text}, choices...) {
		if err := CheckText(line); err != nil {
			return err
		}
	}
	data, _ := json.Marshal(q.Prompt) // strings and numbers always encode
	if q.data = string(data); len(data) > events.MaxJSON {
		return fmt.Errorf("the question and its choices have %d bytes; the limit is %d", len(data), events.MaxJSON)
	}
	z.txn.sends = true
	return z.await(func(t *Task) {
		if p.gone {
			if t.forsaken == p {
				t.end() // it would go on asking for ever
			}
			t.forsaken = p
			t.wakeWith(Answer{})
			return
		}
		z.closePrompt(p)
		q.task, q.needs, p.prompt = t, z.txn.needs, q
		t.abandon = func() { z.withdrawPrompt(p) }
		if npc != nil {
			npc.npc.prompts++
		}
		z.notify(p, q.needs, wire.NoticePrompt, q.data)
	})
}

// takePrompt closes a player's prompt, and leaves its task to the caller.
func (p *Player) takePrompt() *prompt {
	q := p.prompt
	p.prompt, q.task.abandon = nil, nil
	if q.npc != nil {
		q.npc.npc.prompts--
	}
	return q
}

// closePrompt wakes the task that asked, if any, with no answer.
func (z *Zone) closePrompt(p *Player) {
	if p.prompt != nil {
		p.takePrompt().task.wakeWith(Answer{})
	}
}

// withdrawPrompt is closePrompt that also tells the player.
func (z *Zone) withdrawPrompt(p *Player) {
	if q := p.prompt; q != nil {
		z.closePrompt(p)
		z.notify(p, q.needs, wire.NoticePromptEnd, fmt.Sprintf(`{"id":%d}`, q.ID))
	}
}

func (z *Zone) watchPrompts() {
	for _, p := range z.players {
		if q := p.prompt; q != nil && (z.now.After(q.expires) || q.npc != nil && !q.npc.inReach(p, leeway)) {
			z.withdrawPrompt(p)
		}
	}
}

// answer resumes the task that asked, and that stretch is the answer's transaction. So
// the verdict covers what the task does next, such as a sale.
func (z *Zone) answer(p *Player, e *events.Event, v *openVerdict) {
	q := p.prompt
	switch {
	case q == nil || q.ID != e.Prompt:
		v.close("", errNoPrompt, 0)
	case int64(e.Choice) > int64(len(q.Choices)):
		v.close("", errNoSuchPick, 0)
	case z.backlogFull(): // checked first, since a task that was undone cannot be resumed again
		v.close("", errBusy, 0)
	default:
		answer := Answer{Number: int(e.Choice)}
		if answer.Number > 0 {
			answer.Choice = q.Choices[answer.Number-1]
		}
		p.takePrompt()
		t := q.task
		z.begin()
		z.txn.needs, t.cause, t.verdicts = q.needs, cause{}, append(t.verdicts, v)
		done, err := z.resume(t, answer)
		z.finishStretch(t, done, err)
	}
}
