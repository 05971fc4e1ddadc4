package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/superserver/superserver/internal/demo"
)

type demoCommand struct{}

func (demoCommand) Run(ctx context.Context) error {
	stage, err := demo.Start(ctx)
	if err == nil {
		fmt.Printf("Two bots play the sample world on a throwaway server at %s.\n", stage.ClientConfig("").Server)
		err = errors.Join(demo.Play(ctx, stage, os.Stdout), stage.Close())
	}
	if ctx.Err() != nil {
		return errors.New("the demo was interrupted")
	}
	if err == nil {
		fmt.Println("\nThe server has stopped and its files are gone. To run one that stays: superserver serve")
	}
	return err
}
