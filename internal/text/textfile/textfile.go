// Package textfile turns the bytes of a file, a pipe or a request into text. They
// are UTF-8, unless a byte-order mark says UTF-16. It has no state.
//
// The mark is dropped. Bytes that are not valid UTF-8 are passed on unchanged, so
// that each format can refuse them with their line, or allow them in a comment.
package textfile

import (
	"bytes"
	"errors"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var (
	// ErrTooLarge is for a text that is past the limit given to Read.
	ErrTooLarge = errors.New("the text is too large")
	// ErrEncoding is for a text that has a zero byte at its start, as none of our formats can.
	ErrEncoding = errors.New("the text has zero bytes, as UTF-16 without a byte-order mark and UTF-32 do: save it as UTF-8")
)

func decoder() transform.Transformer { return unicode.BOMOverride(transform.Nop) }

// NewReader decodes a stream.
func NewReader(r io.Reader) io.Reader { return transform.NewReader(r, decoder()) }

// Read returns all of r's text, which may be up to limit bytes long as UTF-8.
func Read(r io.Reader, limit int) ([]byte, error) {
	text, err := io.ReadAll(io.LimitReader(NewReader(r), int64(limit)+1))
	if len(text) > limit {
		err = ErrTooLarge
	}
	return checked(text, err)
}

// Decode returns the text of bytes that have been read already, in a new slice.
func Decode(data []byte) ([]byte, error) {
	text, _, err := transform.Bytes(decoder(), data)
	return checked(text, err)
}

// checked names the cause, where a parser would only stumble over an invisible character.
func checked(text []byte, err error) ([]byte, error) {
	if err != nil {
		return nil, err
	}
	if bytes.IndexByte(text[:min(len(text), 2)], 0) >= 0 {
		return nil, ErrEncoding
	}
	return text, nil
}
