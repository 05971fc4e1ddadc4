package textfile

import (
	"errors"
	"strings"
	"testing"
	"testing/iotest"
)

func TestOnlyAMarkChangesHowBytesAreRead(t *testing.T) {
	for _, c := range []struct {
		data, text string
		err        error
	}{
		{"", "", nil},
		{"a", "a", nil},
		{"\ufeff", "", nil},
		{"aé\r\n", "aé\r\n", nil},
		{"\ufeffaé", "aé", nil},
		{"\xff\xfea\x00\xe9\x00\x3d\xd8\x09\xdc", "aé🐉", nil},
		{"\xfe\xff\x00a\x00\xe9\xd8\x3d\xdc\x09", "aé🐉", nil},
		{"caf\xe9", "caf\xe9", nil},
		{"\ufeffcaf\xe9", "caf\xe9", nil},
		{"a='\ufeff\x00'", "a='\ufeff\x00'", nil},
		{"a\x00\xe9\x00", "", ErrEncoding},
		{"\x00a\x00\xe9", "", ErrEncoding},
		{"\xff\xfe\x00\x00a\x00\x00\x00", "", ErrEncoding},
		{"\x00\x00\xfe\xff\x00\x00\x00a", "", ErrEncoding},
	} {
		if text, err := Decode([]byte(c.data)); string(text) != c.text || !errors.Is(err, c.err) {
			t.Errorf("Decode(%q) = %q, %v", c.data, text, err)
		}
		if text, err := Read(iotest.OneByteReader(strings.NewReader(c.data)), 99); string(text) != c.text || !errors.Is(err, c.err) {
			t.Errorf("Read(%q) = %q, %v", c.data, text, err)
		}
	}
}

func TestTheLimitCountsTheTextAsUTF8(t *testing.T) {
	const wide = "\xff\xfea\x00b\x00c\x00"
	if text, err := Read(strings.NewReader(wide), 3); string(text) != "abc" || err != nil {
		t.Errorf("at the limit: %q, %v", text, err)
	}
	if _, err := Read(strings.NewReader(wide), 2); !errors.Is(err, ErrTooLarge) {
		t.Errorf("past the limit: %v", err)
	}
}
