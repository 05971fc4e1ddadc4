package demo

import (
	"context"
	"errors"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/superserver/superserver/client"
	"github.com/superserver/superserver/internal/testing/servertest"
)

func start(t *testing.T) *Stage {
	t.Helper()
	stage, err := Start(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := stage.Close(); err != nil {
			t.Error(err)
		}
	})
	return stage
}

func TestPlayPrintsWhatTheServerSaid(t *testing.T) {
	t.Parallel()
	var out strings.Builder
	if err := Play(t.Context(), start(t), &out); err != nil {
		t.Fatalf("%v\n%s", err, &out)
	}
	for _, want := range []string{"Welcome, Ana.", "rejected, too_fast", "Ana burns Dummy for 12.", `Ben has {"gold":35,"items":{"sword":1}}`} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("%q is not in:\n%s", want, &out)
		}
	}
}

func TestPlayFailsWhenAStepTurnsOutOtherwise(t *testing.T) {
	t.Parallel()
	stage := start(t)
	ana := servertest.Join(t, stage.ClientConfig("Ana"))
	ana.Do("buy", map[string]any{"item": "potion"})
	ana.Close()
	var out strings.Builder
	err := Play(t.Context(), stage, &out)
	if err == nil || !strings.Contains(err.Error(), "not 40 gold") || strings.Contains(out.String(), "A spell") {
		t.Fatalf("got %v after:\n%s", err, &out)
	}
}

func TestAnInterruptedDemoLeavesNothingBehind(t *testing.T) {
	temp := t.TempDir()
	for _, name := range []string{"TMPDIR", "TMP"} {
		t.Setenv(name, temp)
	}
	stage := start(t)
	if made, _ := os.ReadDir(temp); len(made) != 1 {
		t.Fatalf("the temporary folder holds %v", made)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := Play(ctx, stage, io.Discard); !errors.Is(err, context.Canceled) {
		t.Errorf("Play returned %v", err)
	}
	err := stage.Close()
	if left, _ := os.ReadDir(temp); err != nil || len(left) > 0 {
		t.Errorf("Close returned %v and left %v", err, left)
	}
}

func TestALivingBotWandersChatsAndPlaysCards(t *testing.T) {
	t.Parallel()
	stage := start(t)
	visitor := servertest.Join(t, stage.ClientConfig("visitor"))
	bot, err := stage.Join(t.Context(), "Cy")
	if err != nil {
		t.Fatal(err)
	}
	defer bot.Close()
	id := bot.Self().ID
	servertest.Await(visitor, func(e client.Enter) bool { return e.ID == id })
	visitor.Do("duel", map[string]any{"with": id})

	ctx, stop := context.WithCancel(t.Context())
	done := make(chan error, 1)
	go func() { done <- bot.Live(ctx, 50*time.Millisecond) }()
	defer func() {
		stop()
		if err := <-done; err != nil {
			t.Error(err)
		}
	}()

	// The visitor only passes, so the bot plays cards and wins.
	var played bool
	servertest.Await(visitor, func(n client.Notice) bool {
		played = played || strings.Contains(n.Data, "Cy plays")
		if n.Name == "duel" && strings.Contains(n.Data, `"your_turn":true`) {
			visitor.Do("duel_end", nil)
		}
		return strings.Contains(n.Data, `"winner":"Cy"`)
	})
	if !played {
		t.Error("the bot won without playing a card")
	}
	servertest.Await(visitor, func(m client.Move) bool { return m.ID == id })
	servertest.Await(visitor, func(talk client.Talk) bool { return talk.ID == id })
}
