package tiled

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/klauspost/compress/zstd"
)

// gidMask drops the four bits that say how a tile is flipped or turned.
const gidMask = 1<<28 - 1

// eachTile calls visit for each tile of a layer that is not empty.
func (p *parser) eachTile(l layer, visit func(x, y int, gid uint32)) {
	if l.child("chunk") == nil && (!p.infinite || len(bytes.TrimSpace(l.text)) > 0) {
		p.eachTileIn(l, l.element, visit)
	}
	for _, chunk := range l.children {
		if chunk.kind == "chunk" {
			p.eachTileIn(l, chunk, visit)
		}
	}
}

func (p *parser) eachTileIn(l layer, piece *element, visit func(x, y int, gid uint32)) {
	left, top := l.shift.X+p.integer(piece, "x"), l.shift.Y+p.integer(piece, "y")
	width, height := p.integer(piece, "width"), p.integer(piece, "height")
	if width < 1 || height < 1 {
		p.fail(piece, "layer %q needs a width and a height of at least 1; save the map again from Tiled", l.attrs["name"])
	} else if height > (maxTiles-p.nTiles)/width {
		p.fail(piece, "the map is too large: its layers hold more than %d tiles; split it into zones", maxTiles)
	}
	if p.err != nil {
		return
	}
	want, got := width*height, 0
	p.nTiles += want
	err := p.decode(l.element, piece.text, func(gid uint32) bool {
		if got < want && gid&gidMask != 0 {
			visit(left+got%width, top+got/width, gid)
		}
		got++
		return got <= want
	})
	if err == nil && got > want {
		err = fmt.Errorf("it has more than its %d by %d tiles", width, height)
	} else if err == nil && got < want {
		err = fmt.Errorf("it has %d tiles, and %d by %d needs %d", got, width, height, want)
	}
	if err != nil {
		p.fail(piece, "layer %q cannot be read: %v; save the map again from Tiled", l.attrs["name"], err)
	}
}

// decode yields tile numbers until yield returns false. Nothing is unpacked
// far ahead, so data that inflates without end is harmless.
func (p *parser) decode(owner *element, text []byte, yield func(gid uint32) bool) error {
	switch encoding := strings.ToLower(owner.attrs["encoding"]); encoding {
	case "", "csv":
		return decodeCSV(text, yield)
	case "base64":
		packed, err := base64.StdEncoding.AppendDecode(nil, bytes.Join(bytes.Fields(text), nil))
		if err != nil {
			return err
		}
		r, err := p.inflate(strings.ToLower(owner.attrs["compression"]), bytes.NewReader(packed))
		if err != nil {
			return err
		}
		return p.decodeBinary(r, yield)
	default:
		return fmt.Errorf("encoding %.40q is not csv or base64", encoding)
	}
}

func decodeCSV(text []byte, yield func(gid uint32) bool) error {
	for field := range bytes.FieldsFuncSeq(text, func(r rune) bool { return r == ',' || r <= ' ' }) {
		gid, err := strconv.ParseUint(string(field), 10, 32)
		if err != nil {
			return fmt.Errorf("%.40q is not a tile number", string(field))
		}
		if !yield(uint32(gid)) {
			break
		}
	}
	return nil
}

func (p *parser) inflate(compression string, r io.Reader) (io.Reader, error) {
	switch compression {
	case "":
		return r, nil
	case "zlib":
		return zlib.NewReader(r)
	case "gzip":
		return gzip.NewReader(r)
	case "zstd":
		if p.zstd == nil {
			var err error
			p.zstd, err = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(maxZstdWindow))
			if err != nil {
				return nil, err
			}
		}
		return p.zstd, p.zstd.Reset(r)
	}
	return nil, fmt.Errorf("compression %.40q is not zlib, gzip or zstd", compression)
}

func (p *parser) decodeBinary(r io.Reader, yield func(gid uint32) bool) error {
	if p.unpack == nil {
		p.unpack = make([]byte, 32<<10)
	}
	for held := 0; ; {
		n, err := r.Read(p.unpack[held:])
		rest := p.unpack[:held+n]
		for ; len(rest) >= 4; rest = rest[4:] {
			if !yield(binary.LittleEndian.Uint32(rest)) {
				return nil
			}
		}
		held = copy(p.unpack, rest)
		switch {
		case errors.Is(err, io.EOF) && held > 0:
			return errors.New("it ends in the middle of a tile")
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		}
	}
}
