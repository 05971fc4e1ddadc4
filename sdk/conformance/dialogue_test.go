package conformance_test

import "testing"

// ask turns to Brom, and returns the id of his question.
func (p *player) ask() uint32 {
	p.t.Helper()
	brom := p.sees("Brom").ID
	equal(p.t, "the event", p.do("interact", fields{"target": brom}).accepted().Event, "interact")
	prompt := p.next("prompt")
	equal(p.t, "the prompt", prompt, happening{
		Type: "prompt", ID: prompt.ID, From: brom, Name: "Brom", Text: "A blade?", Choices: []string{"Yes", "No", "On credit"},
	})
	open := p.state().Prompt
	open.Type = "prompt"
	equal(p.t, "the open prompt", open, prompt)
	return prompt.ID
}

func (p *player) answer(prompt uint32, choice int) *call {
	return p.do("answer", fields{"prompt": prompt, "choice": choice})
}

func TestAnAnswerHidesItsPromptAndReachesTheScript(t *testing.T) {
	eachSDK(t, func(t *testing.T, s *stage) {
		ana := s.join("ana")
		for choice, chose := range []value{`"nothing"`, `"Yes"`, `"No"`} {
			prompt := ana.ask()
			s.relay.SetFault(outage)
			answer := ana.answer(prompt, choice)
			equal(t, "the prompt while its answer travels", ana.state().Prompt.ID, 0)
			s.mend()
			equal(t, "the event", answer.accepted().Event, "answer")
			equal(t, "the script's notice", ana.next("notice"), happening{Type: "notice", Name: "chose", Data: chose})
			equal(t, "the prompt afterwards", ana.state().Prompt.ID, 0)
		}
		ana.none("prompt_end")
	})
}

func TestAPromptReturnsOnlyIfNoAnswerReachedIt(t *testing.T) {
	eachSDK(t, func(t *testing.T, s *stage) {
		ana := s.join("ana")
		for _, c := range []struct {
			what    string
			choices []int
			first   string // the reason in the first verdict
			open    bool
		}{
			{"an answer that the script rejects", []int{3}, "no_credit", false},
			{"no such choice, and at once a good one", []int{9, 1}, "bad_args", false},
			{"a good one, and at once another", []int{1, 1}, "", false},
			{"no such choice", []int{4}, "bad_args", true},
		} {
			prompt := ana.ask()
			answers := each(c.choices, func(choice int) *call { return ana.answer(prompt, choice) })
			equal(t, c.what, each(answers, (*call).verdict)[0].Reason, c.first)
			equal(t, "after "+c.what+", the prompt is open", ana.state().Prompt.ID == prompt, c.open)
		}
	})
}

func TestAPromptIsWithdrawnByWalkingAwayOrTravel(t *testing.T) {
	eachSDK(t, func(t *testing.T, s *stage) {
		ana := s.join("ana")
		for _, leave := range []func(){
			func() { ana.walkTo(14, 2.5).ok(); ana.walkTo(6, 2.5).ok() },
			func() { ana.play("go", fields{"zone": "mine", "x": 8, "y": 8}) },
		} {
			prompt := ana.ask()
			leave()
			equal(t, "the withdrawal", ana.next("prompt_end"), happening{Type: "prompt_end", ID: prompt})
			equal(t, "the open prompt", ana.state().Prompt.ID, 0)
		}
	})
}
