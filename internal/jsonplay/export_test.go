package jsonplay

import (
	"io"

	"github.com/superserver/superserver/client"
)

const MaxLine = maxLine

func NewPrinter(out io.Writer) func(client.Happening) { return newPrinter(out).happening }
