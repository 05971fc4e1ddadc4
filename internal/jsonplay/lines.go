package jsonplay

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/superserver/superserver/internal/text/textfile"
)

// line is a line of input that is not blank, or the input's end.
type line struct {
	number  int
	text    []byte
	problem error // why it cannot be read

	end bool
	err error // if that was a failure
}

func (l line) blank() bool { return len(l.text) == 0 && l.problem == nil && !l.end }

// readLines passes on each line, and then the end.
func readLines(ctx context.Context, in io.Reader, lines chan<- line) {
	pass := func(l line) bool {
		select {
		case lines <- l:
			return true
		case <-ctx.Done():
			return false
		}
	}
	reader := bufio.NewReaderSize(textfile.NewReader(in), maxLine)
	for number := 1; ; number++ {
		text, err := reader.ReadSlice('\n')
		// In files that were joined with cat, any line may start with a mark.
		text, problem := textfile.Decode(text)
		l := line{number: number, text: bytes.TrimSpace(text), problem: problem}
		for errors.Is(err, bufio.ErrBufferFull) {
			l.problem = fmt.Errorf("the line is longer than the limit of %d bytes", maxLine)
			_, err = reader.ReadSlice('\n')
		}
		if !l.blank() && !pass(l) {
			return
		}
		if err != nil {
			if errors.Is(err, io.EOF) {
				err = nil
			}
			pass(line{end: true, err: err})
			return
		}
	}
}
