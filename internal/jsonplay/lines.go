package jsonplay

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// line is a line of input that is not blank, or the input's end.
type line struct {
	number  int
	text    []byte
	tooLong bool

	end bool
	err error // if that was a failure
}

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
	// A byte-order mark may also announce UTF-16, which PowerShell writes.
	reader := bufio.NewReaderSize(transform.NewReader(in, unicode.BOMOverride(transform.Nop)), maxLine)
	for number := 1; ; number++ {
		text, err := reader.ReadSlice('\n')
		l := line{number: number, text: bytes.Clone(bytes.TrimSpace(bytes.TrimPrefix(text, []byte("\ufeff"))))}
		for errors.Is(err, bufio.ErrBufferFull) {
			l.tooLong = true
			_, err = reader.ReadSlice('\n')
		}
		if (len(l.text) > 0 || l.tooLong) && !pass(l) {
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
