package suggest

import (
	"strings"
	"testing"
)

func TestSlipsAreRecognisedAndOtherWordsAreNot(t *testing.T) {
	known := []string{"spawn", "npc", "portal", "on_approach", "hp", "Café"}
	for word, want := range map[string]string{
		"spwan": "spawn", "SPAWN": "spawn", "spawns": "spawn", "pawn": "spawn", "ncp": "npc",
		"protl": "portal", "onaproach": "on_approach", "cafe": "Café", "HP": "hp",
		"mp": "", "": "", "sword": "", "on_talk": "", strings.Repeat("spawn", 100): "",
	} {
		if got, ok := Closest(word, known); got != want || ok != (want != "") {
			t.Errorf("Closest(%q) = %q, %v; want %q", word, got, ok, want)
		}
	}
}

func TestTiesDoNotDependOnOrder(t *testing.T) {
	for _, known := range [][]string{{"cat", "bat"}, {"bat", "cat"}} {
		if got, _ := Closest("hat", known); got != "bat" {
			t.Errorf("among %q: got %q", known, got)
		}
	}
}

func TestHintEndsAMessageOrIsEmpty(t *testing.T) {
	if got := Hint("logni", []string{"logout", "login"}); got != `; did you mean "login"?` {
		t.Errorf("got %q", got)
	}
	if got := Hint("walk", nil); got != "" {
		t.Errorf("got %q", got)
	}
}
