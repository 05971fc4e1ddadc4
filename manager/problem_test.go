package manager

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

func TestOnlyAListOfProblemsIsCutToItsFirst(t *testing.T) {
	a, b := errors.New("a"), errors.New("b")
	if got := firstProblem(errors.Join(a, b)).Error(); !strings.HasPrefix(got, "a (and 1 more;") {
		t.Errorf("a list became %q", got)
	}
	if got := firstProblem(fmt.Errorf("loading: %w: %w", a, b)).Error(); got != "loading: a: b" {
		t.Errorf("one error with two causes became %q", got)
	}
}
