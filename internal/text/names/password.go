package names

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// The length of a new password, in characters of its normal form.
const (
	MinPassword = 8
	MaxPassword = 256
)

// Password returns the form in which a password is hashed, which is the same
// from every keyboard. Case and spaces count.
func Password(password string) string { return norm.NFKC.String(password) }

// CheckPassword says why a password may not be chosen, without quoting any of it.
// It needs least characters, which is MinPassword or more.
func CheckPassword(password string, least int) error {
	// U+FFFD is what a decoder leaves of bytes that it could not read, so
	// different passwords would become the same. This finds such bytes too.
	if strings.ContainsRune(password, utf8.RuneError) {
		return errors.New("the password is not valid UTF-8")
	}
	if strings.ContainsFunc(password, unicode.IsControl) {
		return errors.New("the password has a control character, such as a tab or a line break: remove it")
	}
	switch n := utf8.RuneCountInString(Password(password)); {
	case n < least:
		return fmt.Errorf("the password is too short: use at least %d characters", least)
	case n > MaxPassword:
		return fmt.Errorf("the password is too long: use at most %d characters", MaxPassword)
	}
	return nil
}
