package main

import (
	"strings"
	"testing"

	"github.com/alecthomas/kong"

	"github.com/superserver/superserver/internal/testing/apitest"
)

func TestReleasedCommandsAndFlagsAreKept(t *testing.T) {
	var offered []string
	var list func(path string, command *kong.Node)
	list = func(path string, command *kong.Node) {
		offered = append(offered, path)
		for _, flag := range command.Flags {
			if !flag.Hidden && flag.Name != "help" {
				offered = append(offered, path+" --"+flag.Name)
			}
			for _, variable := range flag.Envs {
				offered = append(offered, path+" $"+variable)
			}
		}
		for _, argument := range command.Positional {
			offered = append(offered, path+" "+strings.ToUpper(argument.Name))
		}
		for _, child := range command.Children {
			if !child.Hidden {
				list(path+" "+child.Name, child)
			}
		}
	}
	list("superserver", kong.Must(&commands{}, kong.Vars{"version": ""}).Model.Node)
	apitest.Keep(t, "../../api/command.txt", offered)
}
