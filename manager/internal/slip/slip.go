package slip

import (
	"fmt"
	"strings"
)

// Kind is what is known of an argument.
type Kind uint8

// The kinds. Only the checker has Unknown ones.
const (
	Unknown Kind = iota
	Nil
	Boolean
	Number
	Table
	Other
)

// wants returns the kind that a parameter is meant to get, where the function does not
// refuse other kinds itself. That is so for booleans, since any value passes for true,
// and for options, which the first release ignored.
func (p parameter) wants() Kind {
	switch {
	case p.typeName == "boolean":
		return Boolean
	case p.name == "options":
		return Table
	}
	return Unknown
}

// Ignored is a slip in a table's fields, which a signature does not show.
type Ignored string

// The fields that travel ignores.
const (
	TravelOptions      Ignored = "travel ignores these options; its only option is instance, for a map that runs as instances"
	InstanceInPosition Ignored = "travel ignores an instance inside the position; write travel(zone, position, { instance = key })"
)

func (i Ignored) String() string { return string(i) }

// Slip is an argument that does not do what it seems to.
type Slip struct {
	signature *Signature
	form      []parameter
	argument  int  // from 1
	wanted    Kind // Unknown if the argument is one too many
}

// Find returns the first slip among a call's n arguments. kind gives the kind of argument i, counted from 0.
func (s *Signature) Find(n int, kind func(i int) Kind) (slip Slip, found bool) {
	for _, form := range s.forms {
		argument, wanted := misfit(form, n, kind)
		if argument == 0 {
			return Slip{}, false
		}
		if argument > slip.argument {
			slip = Slip{s, form, argument, wanted}
		}
	}
	return slip, true
}

// misfit returns the first argument, from 1, that does not fit a form, or 0.
func misfit(form []parameter, n int, kind func(i int) Kind) (argument int, wanted Kind) {
	i, aligned := 0, true
	for _, p := range form {
		if i >= n || p.name == "..." {
			return 0, Unknown
		}
		switch got := kind(i); {
		case p.isPosition() && (got == Number || got == Unknown) && i+1 < n && (kind(i+1) == Number || kind(i+1) == Unknown):
			aligned = aligned && got == Number // for an Unknown, the next argument may not be its y
			i++
		case aligned && p.wants() != Unknown && got != Unknown && got != Nil && got != p.wants():
			return i + 1, p.wants()
		}
		i++
	}
	for ; i < n; i++ {
		if kind(i) != Nil {
			return i + 1, Unknown
		}
	}
	return 0, Unknown
}

// String says what is wrong, and what was probably meant.
func (s Slip) String() string {
	names := make([]string, len(s.form))
	for i, p := range s.form {
		names[i] = p.name
	}
	call := fmt.Sprintf("%s(%s)", s.signature.name, strings.Join(names, ", "))
	switch s.wanted {
	case Boolean:
		return fmt.Sprintf("%s takes true or false as argument %d%s", call, s.argument, s.advice())
	case Table:
		return fmt.Sprintf("%s takes only a table of options as argument %d%s", call, s.argument, s.advice())
	}
	return fmt.Sprintf("%s ignores argument %d%s", call, s.argument, s.advice())
}

func (s Slip) advice() string {
	switch s.signature.name {
	case "hide":
		return "; any other value hides the entity from everyone, and entity:reveal(player) then shows it to one player"
	case "say":
		return "; for one player alone, write say(text, { to = player })"
	case "emit":
		return "; for one player alone, write entity:emit(name, data, { to = player }) or player:send(name, data)"
	case "post", "publish":
		return "; it sends one value at once, so put several in a table, and use schedule(name, time, args) for work at a later time"
	case "send", "notify":
		return "; it sends one value, so put several in a table"
	case "travel":
		return "; an instance's key comes last, as in travel(zone, place, { instance = key })"
	case "schedule":
		return "; put the job's arguments in one table, and give the job a cron to repeat it"
	case "join_group", "leave_group":
		return "; call it once for each group"
	case "shared.read", "characters.read":
		return "; it returns all the values of one owner as a table"
	case "characters.get":
		return "; for several characters, give one list of uids"
	case "task", "after", "every":
		return "; the function is not given it, so use the variable inside the function"
	}
	return "; see what it takes in the editor's help or docs/scripting.md"
}
