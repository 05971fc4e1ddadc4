// Package prefetch asks the processor to load memory that will soon be used. It changes no result.
//
// With thousands of players, each one's state has left the caches by their next step or
// tick. Waiting for it line by line takes longer than the work. So a loop over a batch of
// players first asks for all their memory, which then arrives side by side. Each level
// of pointers needs a pass of its own, since the addresses come from the level before.
package prefetch

import (
	"crypto/cipher"
	"reflect"
	"unsafe"
)

// cipherBytes is the size of the standard library's AES-GCM, with its keys and tables.
const cipherBytes = 768

// Value loads *p. It may be nil.
func Value[T any](p *T) {
	if p != nil {
		lines(unsafe.Pointer(p), unsafe.Sizeof(*p))
	}
}

// Slice loads the items of s.
func Slice[T any](s []T) {
	if len(s) > 0 {
		lines(unsafe.Pointer(&s[0]), uintptr(len(s))*unsafe.Sizeof(s[0]))
	}
}

// Cipher loads a cipher's keys and tables.
func Cipher(aead cipher.AEAD) {
	if v := reflect.ValueOf(aead); v.Kind() == reflect.Pointer {
		lines(v.UnsafePointer(), cipherBytes)
	}
}
