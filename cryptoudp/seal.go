package cryptoudp

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"hash/crc32"
)

const (
	version     = 1
	headerSize  = 1 + 8 + 4
	tagSize     = 16
	crcSize     = 4
	trailerSize = tagSize + crcSize
	minDatagram = headerSize + ackSize + trailerSize
)

// SessionOf checks a datagram's length, version and CRC, and returns the session that it claims.
// Only that session's [Peer.Receive] can tell whether the claim is true.
func SessionOf(datagram []byte) (Session, error) {
	if len(datagram) < minDatagram || len(datagram) > MaxDatagram {
		return 0, ErrLength
	}
	if datagram[0] != version {
		return 0, ErrVersion
	}
	end := len(datagram) - crcSize
	if crc32.ChecksumIEEE(datagram[:end]) != binary.BigEndian.Uint32(datagram[end:]) {
		return 0, ErrCRC
	}
	return Session(binary.BigEndian.Uint64(datagram[1:])), nil
}

func packetNumber(datagram []byte) uint32 { return binary.BigEndian.Uint32(datagram[9:]) }

func deriveKey(session Session, key Key, from Role) ([]byte, error) {
	info := "superserver 1 udp client"
	if from == Server {
		info = "superserver 1 udp server"
	}
	return hkdf.Key(sha256.New, key[:], binary.BigEndian.AppendUint64(nil, uint64(session)), info, len(key))
}

// sealer seals or opens the datagrams of one direction.
type sealer struct {
	aead  cipher.AEAD
	nonce [12]byte // here because it would escape from the stack
}

func newSealer(session Session, key Key, from Role) (sealer, error) {
	derived, err := deriveKey(session, key, from)
	if err != nil {
		return sealer{}, fmt.Errorf("cryptoudp: deriving a key: %w", err)
	}
	block, err := aes.NewCipher(derived)
	if err != nil {
		return sealer{}, fmt.Errorf("cryptoudp: starting AES: %w", err)
	}
	aead, err := cipher.NewGCM(block)
	if err != nil {
		return sealer{}, fmt.Errorf("cryptoudp: starting GCM: %w", err)
	}
	return sealer{aead: aead}, nil
}

// seal turns packet into a datagram, in place. packet holds room for the header, and then the body.
func (s *sealer) seal(packet []byte, session Session, number uint32) []byte {
	packet[0] = version
	binary.BigEndian.PutUint64(packet[1:], uint64(session))
	binary.BigEndian.PutUint32(packet[9:], number)
	binary.BigEndian.PutUint32(s.nonce[8:], number)
	packet = s.aead.Seal(packet[:headerSize], s.nonce[:], packet[headerSize:], packet[:headerSize])
	return binary.BigEndian.AppendUint32(packet, crc32.ChecksumIEEE(packet))
}

// open decrypts, in place, a datagram that has passed SessionOf, and returns its body.
func (s *sealer) open(datagram []byte) ([]byte, error) {
	binary.BigEndian.PutUint32(s.nonce[8:], packetNumber(datagram))
	sealed := datagram[headerSize : len(datagram)-crcSize]
	body, err := s.aead.Open(sealed[:0], s.nonce[:], sealed, datagram[:headerSize])
	if err != nil {
		return nil, ErrTag
	}
	return body, nil
}
