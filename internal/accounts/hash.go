package accounts

import (
	"crypto/rand"
	"crypto/subtle"
	"encoding/base64"
	"fmt"
	"strings"

	"golang.org/x/crypto/argon2"

	"github.com/superserver/superserver/internal/text/names"
)

const (
	hashKiB    = 19 * 1024
	hashPasses = 2
	hashLanes  = 1
	saltBytes  = 16
	hashBytes  = 32

	// A stored hash may have other costs, but not ones that would stall the server.
	maxHashKiB    = 256 * 1024
	maxHashPasses = 16

	phcCosts = "m=%d,t=%d,p=%d"
	phcStart = "$argon2id$v=19$"
)

// DeriveFunc has the form of [argon2.IDKey].
type DeriveFunc func(password, salt []byte, passes, kib uint32, lanes uint8, size uint32) []byte

type hasher struct{ derive DeriveFunc }

func newHasher(derive DeriveFunc) hasher {
	if derive == nil {
		derive = argon2.IDKey
	}
	return hasher{derive}
}

// hash returns a PHC string.
func (h hasher) hash(password string) string {
	salt := make([]byte, saltBytes)
	_, _ = rand.Read(salt) // never fails
	sum := h.derive([]byte(names.Password(password)), salt, hashPasses, hashKiB, hashLanes, hashBytes)
	b64 := base64.RawStdEncoding.EncodeToString
	return fmt.Sprintf(phcStart+phcCosts+"$%s$%s", hashKiB, hashPasses, hashLanes, b64(salt), b64(sum))
}

// matches does the work of a hash even when there is nothing to compare with,
// so the time of a refusal does not tell whether the account exists.
func (h hasher) matches(password, stored string) bool {
	p, ok := parsePHC(stored)
	if !ok {
		h.hash(password)
		return false
	}
	sum := h.derive([]byte(names.Password(password)), p.salt, p.passes, p.kib, p.lanes, uint32(len(p.sum)))
	return subtle.ConstantTimeCompare(sum, p.sum) == 1
}

type phc struct {
	kib, passes uint32
	lanes       uint8
	salt, sum   []byte
}

func parsePHC(text string) (p phc, ok bool) {
	rest, ok := strings.CutPrefix(text, phcStart)
	parts := strings.Split(rest, "$")
	if !ok || len(parts) != 3 {
		return p, false
	}
	_, costsErr := fmt.Sscanf(parts[0], phcCosts, &p.kib, &p.passes, &p.lanes)
	salt, saltErr := base64.RawStdEncoding.DecodeString(parts[1])
	sum, sumErr := base64.RawStdEncoding.DecodeString(parts[2])
	p.salt, p.sum = salt, sum
	return p, costsErr == nil && saltErr == nil && sumErr == nil && len(sum) >= hashBytes/2 &&
		p.kib <= maxHashKiB && p.passes >= 1 && p.passes <= maxHashPasses && p.lanes >= 1
}
