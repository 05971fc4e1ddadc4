//go:build unix

package prefetch_test

import (
	"crypto/aes"
	"crypto/cipher"
	"os"
	"runtime/debug"
	"syscall"
	"testing"

	"github.com/superserver/superserver/internal/prefetch"
)

// Cipher guesses a size, so it may ask for memory past the end of the heap.
func TestPrefetchingMemoryThatCannotBeReadDoesNotFault(t *testing.T) {
	forbidden, err := syscall.Mmap(-1, 0, os.Getpagesize(), syscall.PROT_NONE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	if err != nil {
		t.Fatal(err)
	}
	block, _ := aes.NewCipher(make([]byte, 16))
	aead, _ := cipher.NewGCM(block)
	debug.SetPanicOnFault(true)
	defer func() {
		if fault := recover(); fault != nil {
			t.Error(fault)
		}
	}()
	prefetch.Slice(forbidden)
	prefetch.Slice(forbidden[:0])
	prefetch.Value(&forbidden[len(forbidden)-1])
	prefetch.Value((*int)(nil))
	prefetch.Cipher(aead)
	prefetch.Cipher(nil)
}
