package demo

import "slices"

// boardSize is as in the sample world's lib/cardgame.lua.
const boardSize = 5

// duelView is what a bot reads of the sample world's "duel" notice.
type duelView struct {
	State         string
	YourTurn      bool `json:"your_turn"`
	You, Opponent struct {
		Gold        int
		Hand, Board []card
	}
}

type card struct {
	Type         string
	Cost         int
	Ready, Guard bool
}

// move picks a legal move, greedily: play what it can, strike with what it can, end the turn.
func (v *duelView) move() (event string, args map[string]int) {
	for i, c := range v.You.Hand {
		if c.Cost <= v.You.Gold && (c.Type == "spell" || len(v.You.Board) < boardSize) {
			return "duel_play", map[string]int{"card": i + 1}
		}
	}
	troop := slices.IndexFunc(v.You.Board, func(c card) bool { return c.Ready })
	if troop < 0 {
		return "duel_end", map[string]int{}
	}
	args = map[string]int{"card": troop + 1}
	if guard := slices.IndexFunc(v.Opponent.Board, func(c card) bool { return c.Guard }); guard >= 0 {
		args["target"] = guard + 1
	}
	return "duel_strike", args
}
