package link_test

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/superserver/superserver/internal/link"
	"github.com/superserver/superserver/internal/link/linktest"
)

func TestOnlyTheBytesThatABatchPointsAtAreEncodedAndOnlyOnce(t *testing.T) {
	down := link.Down{
		Data:   []byte("SECRETseen by both.SECRETseen by one.SECRET"),
		Ranges: []link.Range{{Start: 6, End: 19}, {Start: 25, End: 37}, {Start: 6, End: 19}, {Start: 0, End: 6}},
		Views:  []link.View{{Session: 1, First: 0, End: 2}, {Session: 2, First: 2, End: 3}},
	}
	encoded := down.Append(nil)
	if bytes.Contains(encoded, []byte("SECRET")) || bytes.Count(encoded, []byte("seen by both.")) != 1 || !bytes.Contains(encoded, []byte("seen by one.")) {
		t.Errorf("encoded as %q", encoded)
	}
}

func TestAnAnnouncementIsEncodedOnce(t *testing.T) {
	var down link.Down
	for session := range link.Session(100) {
		down.Notices = append(down.Notices, link.Notice{Session: session + 1, Name: "$announce", Data: strings.Repeat("x", 500)})
	}
	if size := len(down.Append(nil)); size > 1000 {
		t.Errorf("%d bytes", size)
	}
}

func TestABatchThatIsCutShortOrRunsOnIsRefused(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	refuses := func(parse func([]byte) error, whole []byte) {
		t.Helper()
		if err := parse(whole); err != nil {
			t.Fatalf("%x: %v", whole, err)
		}
		for size := range len(whole) {
			if !errors.Is(parse(whole[:size]), link.ErrMalformed) {
				t.Fatalf("the first %d bytes of %x were taken", size, whole)
			}
		}
		if !errors.Is(parse(append(whole, 0)), link.ErrMalformed) {
			t.Fatalf("%x was taken with a byte more", whole)
		}
	}
	for range 50 {
		refuses(new(link.Up).Parse, linktest.RandomUp(random).Append(nil))
		refuses(new(link.Down).Parse, linktest.RandomDown(random).Append(nil))
	}
}

func FuzzWhatParsesEncodesToTheSame(f *testing.F) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 10 {
		f.Add(linktest.RandomUp(random).Append(nil))
		f.Add(linktest.RandomDown(random).Append(nil))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var up, upAgain link.Up
		if up.Parse(data) == nil && (upAgain.Parse(up.Append(nil)) != nil || linktest.DescribeUp(&up) != linktest.DescribeUp(&upAgain)) {
			t.Errorf("%+v became %+v", up, upAgain)
		}
		var down, downAgain link.Down
		if down.Parse(data) == nil && (downAgain.Parse(down.Append(nil)) != nil || linktest.DescribeDown(&down) != linktest.DescribeDown(&downAgain)) {
			t.Errorf("%+v became %+v", down, downAgain)
		}
	})
}
