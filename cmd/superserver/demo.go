package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/superserver/superserver/cmd/superserver/internal/demo"
	"github.com/superserver/superserver/cmd/superserver/internal/terminal"
)

const demoFarewell = "The server has stopped and its files are gone. To run one that stays: superserver serve"

type demoCommand struct{}

func (demoCommand) Run(ctx context.Context) error {
	ctx, stop := untilHangUp(ctx)
	defer stop()
	stage, err := demo.Start(ctx)
	if err == nil && terminal.Available() {
		fmt.Println("Filling a throwaway town with bots…")
		if err = errors.Join(stage.Host(ctx, terminal.Play), stage.Close()); err == nil {
			fmt.Println(demoFarewell)
			return nil
		}
	} else if err == nil {
		fmt.Printf("Two bots play the sample world on a throwaway server at %s.\n", stage.ClientConfig("").Server)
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
