package wire

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"math"
	"slices"

	"github.com/superserver/superserver/internal/prefetch"
)

var (
	// ErrForged is returned for a frame that was altered, replayed, reordered or
	// sealed with another key. The connection is of no more use.
	ErrForged = errors.New("wire: the frame fails authentication")

	errExhausted = errors.New("wire: the feed has used all its frame numbers; attach again")
	errOversized = errors.New("wire: too many bytes for one frame")
)

// FeedCipher seals and opens one side's frames on one connection. One goroutine
// may Seal while another Opens.
type FeedCipher struct{ out, in sealing }

// sealing is one direction of a feed.
type sealing struct {
	aead cipher.AEAD
	next uint64
	// The cipher's arguments escape, so they live here and not on the stack.
	nonce  [12]byte
	header [headerSize]byte
}

// Attach is a client's answer to a HELLO: it returns the connection's cipher
// and the ATTACH frame to write. The random bytes must be fresh for each
// connection. lastNotice is the number of the last notice that the client has.
func Attach(hello Frame, session uint64, key, random [16]byte, lastNotice uint32) (*FeedCipher, Frame, error) {
	if hello.Command() != FrameHello || len(hello) != headerSize+randomSize {
		return nil, nil, ErrMalformed
	}
	c, err := newFeedCipher(key, hello[headerSize:], random[:], "client", "server")
	if err != nil {
		return nil, nil, err
	}
	frame := appendHeader(make([]byte, 0, headerSize+attachSize), FrameAttach, attachSize)
	frame = append(binary.BigEndian.AppendUint64(frame, session), random[:]...)
	c.out.advance(frame)
	return c, c.out.aead.Seal(frame, c.out.nonce[:], binary.BigEndian.AppendUint32(nil, lastNotice), c.out.header[:]), nil
}

// Accept is a server's check of an ATTACH, given the session's key and the
// random bytes of its HELLO. It returns the connection's cipher and the number
// of the last notice that the client has.
func Accept(attach Frame, key, random [16]byte) (c *FeedCipher, lastNotice uint32, err error) {
	if _, ok := attach.Session(); !ok {
		return nil, 0, ErrMalformed
	}
	data := attach[headerSize+sessionSize:]
	if c, err = newFeedCipher(key, random[:], data[:randomSize], "server", "client"); err != nil {
		return nil, 0, err
	}
	c.in.advance(attach)
	plain, err := c.in.aead.Open(nil, c.in.nonce[:], data[randomSize:], c.in.header[:])
	if err != nil {
		return nil, 0, ErrForged
	}
	return c, binary.BigEndian.Uint32(plain), nil
}

// Prefetch loads what Seal needs.
func (c *FeedCipher) Prefetch() { prefetch.Cipher(c.out.aead) }

// Seal appends a frame that holds at most MaxSealed bytes of plain, which must
// not overlap dst's spare room. Every sealed frame must be written, in order.
// Seal allocates only to grow dst.
func (c *FeedCipher) Seal(dst []byte, command Command, plain []byte) ([]byte, error) {
	if len(plain) > MaxSealed {
		return dst, errOversized
	}
	if c.out.next == math.MaxUint64 {
		return dst, errExhausted
	}
	dst = appendHeader(slices.Grow(dst, headerSize+len(plain)+tagSize), command, len(plain)+tagSize)
	c.out.advance(dst[len(dst)-headerSize:])
	return c.out.aead.Seal(dst, c.out.nonce[:], plain, c.out.header[:]), nil
}

// Open checks the next sealed frame and returns its contents, which overwrite
// the frame's own bytes. Every sealed frame must be opened, in order.
func (c *FeedCipher) Open(frame Frame) ([]byte, error) {
	if len(frame) < headerSize+tagSize {
		return nil, ErrMalformed
	}
	if c.in.next == math.MaxUint64 {
		return nil, errExhausted
	}
	c.in.advance(frame)
	plain, err := c.in.aead.Open(frame[headerSize:headerSize], c.in.nonce[:], frame[headerSize:], c.in.header[:])
	if err != nil {
		c.in.next--
		return nil, ErrForged
	}
	return plain, nil
}

// advance readies the nonce and the associated data for the next frame.
func (s *sealing) advance(frame []byte) {
	binary.BigEndian.PutUint64(s.nonce[4:], s.next)
	s.header = [headerSize]byte(frame)
	s.next++
}

func newFeedCipher(key [16]byte, serverRandom, clientRandom []byte, us, them string) (*FeedCipher, error) {
	salt := slices.Concat(serverRandom, clientRandom)
	out, errOut := feedAEAD(key, salt, us)
	in, errIn := feedAEAD(key, salt, them)
	return &FeedCipher{out: sealing{aead: out}, in: sealing{aead: in}}, errors.Join(errOut, errIn)
}

func feedAEAD(secret [16]byte, salt []byte, sender string) (cipher.AEAD, error) {
	key, err := hkdf.Key(sha256.New, secret[:], salt, "superserver 1 feed "+sender, 16)
	if err != nil {
		return nil, err
	}
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, err
	}
	return cipher.NewGCM(block)
}
