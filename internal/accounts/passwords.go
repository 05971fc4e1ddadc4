package accounts

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"hash/maphash"
	"io"
	"log/slog"
	"os"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/cases"

	"github.com/superserver/superserver/internal/text/names"
	"github.com/superserver/superserver/internal/text/textfile"
)

// The largest lists in common use have some 14 million lines. Each costs 8 bytes of memory.
const maxBlocklistLines, maxBlocklistLine = 20_000_000, 64 << 10

// hashedLine is a line of Have I Been Pwned's downloads, which would match no password.
var hashedLine = regexp.MustCompile(`^[0-9A-Fa-f]{32,40}:\d+$`)

// PasswordRule is what a new password must meet. The zero value asks only for names.CheckPassword.
type PasswordRule struct {
	least   int
	seed    maphash.Seed
	blocked []uint64 // sorted hashes
}

// NewPasswordRule takes the least number of characters, or 0, and the path of a list of passwords to refuse, or "".
func NewPasswordRule(least int, blocklist string, log *slog.Logger) (PasswordRule, error) {
	r := PasswordRule{least: cmp.Or(least, names.MinPassword), seed: maphash.MakeSeed()}
	if r.least < names.MinPassword || r.least > names.MaxPassword {
		return r, fmt.Errorf("--min-password must be between %d and %d", names.MinPassword, names.MaxPassword)
	}
	if blocklist == "" {
		return r, nil
	}
	file, err := os.Open(blocklist)
	if err != nil {
		return r, fmt.Errorf("cannot read the password blocklist: %w", err)
	}
	defer file.Close()
	skipped, first, err := r.read(file)
	if err != nil {
		return r, fmt.Errorf("cannot read the password blocklist %s: %w", blocklist, err)
	}
	if skipped > 0 {
		log.Warn("lines of the password blocklist are left out, since they are not UTF-8: save the file in that encoding",
			"file", blocklist, "lines", skipped, "first", first)
	}
	log.Info("read the password blocklist", "file", blocklist, "passwords", len(r.blocked))
	return r, nil
}

// read takes one password from each line. Published lists have a few lines in other
// encodings, so it skips those, and returns their count and the number of the first.
func (r *PasswordRule) read(file io.Reader) (skipped, first int, err error) {
	lines := bufio.NewScanner(textfile.NewReader(file))
	lines.Buffer(nil, maxBlocklistLine)
	lines.Split(anyLineEnd)
	n := 0
	for lines.Scan() {
		line := strings.TrimSpace(lines.Text())
		switch n++; {
		case n > maxBlocklistLines:
			return 0, 0, fmt.Errorf("it has over %d lines: keep the commonest passwords", maxBlocklistLines)
		case n == 1 && strings.ContainsRune(line, 0):
			return 0, 0, errors.New("it has zero bytes, as an archive, UTF-32 and UTF-16 without a byte-order mark do: save it as UTF-8 text")
		case n == 1 && hashedLine.MatchString(line):
			return 0, 0, errors.New("it holds hashes: give a list of plain passwords, one to a line")
		case !utf8.ValidString(line):
			skipped, first = skipped+1, cmp.Or(first, n)
		case line != "":
			r.blocked = append(r.blocked, r.hash(line))
		}
	}
	switch err := lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return 0, 0, fmt.Errorf("line %d has over %d KiB: put each password on a line of its own", n+1, maxBlocklistLine>>10)
	case err != nil:
		return 0, 0, err
	case len(r.blocked) == 0:
		return 0, 0, errors.New("it has no passwords: put one on each line, in UTF-8")
	}
	slices.Sort(r.blocked)
	r.blocked = slices.Compact(r.blocked)
	return skipped, first, nil
}

// anyLineEnd is bufio.ScanLines, for a carriage return alone too.
func anyLineEnd(data []byte, atEOF bool) (advance int, line []byte, err error) {
	if i := bytes.IndexAny(data, "\r\n"); i >= 0 && i+1 < len(data) && data[i] == '\r' && data[i+1] != '\n' {
		return i + 1, data[:i], nil
	}
	return bufio.ScanLines(data, atEOF)
}

// hash ignores case and outer spaces, which a guesser varies first.
func (r *PasswordRule) hash(password string) uint64 {
	return maphash.String(r.seed, strings.TrimSpace(cases.Fold().String(names.Password(password))))
}

// check says why a password may not be chosen, without quoting any of it.
func (r *PasswordRule) check(password string) error {
	if err := names.CheckPassword(password, max(r.least, names.MinPassword)); err != nil {
		return &Invalid{"password", err}
	}
	if len(r.blocked) == 0 {
		return nil
	}
	if _, blocked := slices.BinarySearch(r.blocked, r.hash(password)); blocked {
		return &Invalid{"password", errors.New("the password is too common: choose another")}
	}
	return nil
}
