package world

import (
	"strings"
	"testing"
	"testing/fstest"
)

func TestALuaFileHasOneLimitHoweverFarItIsPassed(t *testing.T) {
	for _, size := range []int{8<<20 + 1, 20 << 20} {
		_, err := Load(fstest.MapFS{"big.lua": {Data: make([]byte, size)}})
		if err == nil || !strings.Contains(err.Error(), "big.lua: file is too large: the limit is 8 MiB") {
			t.Errorf("%d bytes: %v", size, err)
		}
	}
}
