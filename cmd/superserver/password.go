package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"

	"golang.org/x/term"
)

// readPassword takes SUPERSERVER_PASSWORD, or else asks; twice for a new password.
func readPassword(ctx context.Context, isNew bool) (string, error) {
	if password := os.Getenv("SUPERSERVER_PASSWORD"); password != "" {
		return password, nil
	}
	// Standard input may be a pipe of events, so ask the terminal itself.
	device := "/dev/tty"
	if runtime.GOOS == "windows" {
		device = "CONIN$"
	}
	terminal, err := os.OpenFile(device, os.O_RDWR, 0)
	if err != nil {
		return "", misuse("there is no terminal to ask for a password: set SUPERSERVER_PASSWORD")
	}
	defer terminal.Close()
	password, err := ask(ctx, int(terminal.Fd()), "Password: ")
	if err != nil || !isNew {
		return password, err
	}
	again, err := ask(ctx, int(terminal.Fd()), "Password again: ")
	if err == nil && again != password {
		err = errors.New("the two passwords differ: try again")
	}
	return password, err
}

func ask(ctx context.Context, terminal int, prompt string) (string, error) {
	state, err := term.GetState(terminal)
	if err != nil {
		return "", err
	}
	fmt.Fprint(os.Stderr, prompt)
	defer fmt.Fprintln(os.Stderr)
	var typed []byte
	read := make(chan error, 1)
	go func() { // a terminal's read cannot be cancelled; after an interrupt it ends with the process
		var err error
		typed, err = term.ReadPassword(terminal)
		read <- err
	}()
	select {
	case err := <-read:
		return string(typed), err
	case <-ctx.Done():
		return "", errors.Join(errors.New("interrupted"), term.Restore(terminal, state))
	}
}
