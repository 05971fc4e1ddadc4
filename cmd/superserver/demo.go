package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/superserver/superserver/client"
	"github.com/superserver/superserver/cmd/superserver/internal/demo"
	"github.com/superserver/superserver/cmd/superserver/internal/terminal"
)

const demoFarewell = "The server has stopped and its files are gone. To run one that stays: superserver serve"

type demoCommand struct {
	Web bool `help:"Only serve the town to a browser, until interrupted. Without this and without a terminal, two bots play and the demo ends."`
}

func (c demoCommand) Run(ctx context.Context) error {
	ctx, stop := untilHangUp(ctx)
	defer stop()
	stage, err := demo.Start(ctx)
	switch {
	case err != nil:
	case c.Web || terminal.Available():
		fmt.Println("Filling a throwaway town with bots…")
		if err = errors.Join(c.host(ctx, stage), stage.Close()); err == nil {
			fmt.Println(demoFarewell)
			return nil
		}
	default:
		fmt.Printf("Two bots play the sample world on a throwaway server at %s.\n", stage.ClientConfig("").Server)
		fmt.Printf("To join them in a browser while they do: %s (with --web, the town stays).\n", stage.Link())
		err = errors.Join(demo.Play(ctx, stage, os.Stdout), stage.Close())
	}
	if ctx.Err() != nil {
		return errors.New("the demo was interrupted")
	}
	if err == nil {
		fmt.Println("\n" + demoFarewell)
	}
	return err
}

// host keeps the town of bots until the visitor has had enough.
func (c demoCommand) host(ctx context.Context, stage *demo.Stage) error {
	if c.Web {
		return stage.Fill(ctx, func(ctx context.Context) error {
			fmt.Printf("\nOpen this in a browser:\n\n  %s\n\nCtrl-C stops the server.\n", stage.Link())
			<-ctx.Done()
			return nil
		})
	}
	return stage.Host(ctx, func(ctx context.Context, visitor *client.Client) error {
		return terminal.Play(ctx, visitor, "Play in a browser too: "+stage.Link())
	})
}
