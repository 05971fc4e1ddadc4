// Package names holds the one rule for players' names and passwords: which are
// allowed, and when two are the same. It has no state.
package names

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/secure/precis"
	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"
)

const (
	// MaxLength is the most characters in a name, which so fits in 128 bytes.
	MaxLength = 32
	// MaxKeyBytes is the size of the database's column. Only ligatures that
	// stand for whole words can reach it.
	MaxKeyBytes = 255

	maxInputBytes = 4096 // refused before any work is done on it
	maxMarks      = 6    // on one letter: Burmese and Tibetan need five
	maxAccents    = 3    // of those, marks that any script may use: Ancient Greek needs three
)

const (
	// joiners shape Persian and Indic words. PRECIS allows them only there.
	joiners = "\u200c\u200d"
	// separators stand inside Catalan, Chinese, Japanese, Hebrew and Tibetan names.
	separators = " \u00b7\u30fb\u05f3\u05f4\u0f0b"
)

var errLong = fmt.Errorf("the name is too long: use at most %d characters", MaxLength)

// Clean returns a name as it is shown to players, or an error that can be shown
// to whoever chose it.
func Clean(name string) (string, error) {
	if len(name) > maxInputBytes {
		return "", errLong
	}
	if !utf8.ValidString(name) {
		return "", errors.New("the name is not valid UTF-8")
	}
	name = tidy(name)
	if name == "" {
		return "", errors.New("the name is empty")
	}
	// Marks come first: normalising a very long run of them adds a character.
	if err := checkMarks(name); err != nil {
		return "", err
	}
	key := Key(name)
	if utf8.RuneCountInString(name) > MaxLength || len(key) > MaxKeyBytes {
		return "", errLong
	}
	if err := checkCharacters(name); err != nil {
		return "", err
	}
	if !strings.ContainsFunc(key, isBase) {
		return "", errors.New("the name needs a letter or a digit")
	}
	return name, nil
}

// Key returns the form in which names are stored and compared: two names are
// the same if their keys are. Changing it would part players from their accounts.
func Key(name string) string {
	// Upper-casing first gives dotless ı the key of I, and Cherokee one case.
	key := strings.ToUpper(norm.NFKD.String(tidy(name)))
	key = norm.NFKD.String(strings.ToLower(cases.Fold().String(key)))
	var out []rune
	for _, r := range key {
		dottedI := r == '\u0307' && len(out) > 0 && out[len(out)-1] == 'i'
		if !dottedI && !strings.ContainsRune(joiners, r) {
			out = append(out, r)
		}
	}
	return norm.NFC.String(string(out))
}

// tidy undoes what keyboards do unasked: wide forms, curly apostrophes, stray spaces.
func tidy(name string) string {
	name = strings.ReplaceAll(width.Fold.String(strings.TrimSpace(name)), "\u2019", "'")
	words := strings.FieldsFunc(name, func(r rune) bool { return unicode.Is(unicode.Zs, r) })
	return norm.NFC.String(strings.Join(words, " "))
}

// isBase reports a letter or a digit. The ideographic zero is classed as neither.
func isBase(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '\u3007' }

func isMark(r rune) bool { return unicode.In(r, unicode.Mn, unicode.Mc) }

func checkCharacters(name string) error {
	class := precis.NewFreeform()
	allowed := class.Allowed()
	for _, r := range name {
		switch {
		case r > ' ' && r <= '~', strings.ContainsRune(separators+joiners, r):
		case !unicode.IsGraphic(r), unicode.In(r, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point):
			return fmt.Errorf("the name has an invisible or unknown character, %U: remove it", r)
		case unicode.IsDigit(r):
		case !isBase(r) && !isMark(r), !allowed.Contains(r):
			return fmt.Errorf("the name may not contain %U: use letters, digits, spaces and ASCII punctuation", r)
		}
	}
	for _, word := range strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune(separators, r) }) {
		if _, err := class.String(word); err == nil {
			continue
		}
		if strings.ContainsAny(word, joiners) {
			return errors.New("the name has an invisible joiner (U+200C or U+200D) where it shapes nothing: remove it")
		}
		return errors.New("the name has characters that may not stand together, such as Arabic and Persian digits: use one kind")
	}
	return nil
}

func checkMarks(name string) error {
	var marks, accents int
	var last rune
	based := false
	for _, r := range norm.NFKD.String(name) {
		switch {
		case strings.ContainsRune(joiners, r):
		case !isMark(r):
			marks, accents, based = 0, 0, isBase(r)
		case !based:
			return fmt.Errorf("the name has a mark, %U, that is not on a letter: remove it", r)
		default:
			marks++
			if unicode.Is(unicode.Inherited, r) {
				accents++
			}
			// Many fonts draw a repeated mark on top of the first, unseen.
			if marks > maxMarks || accents > maxAccents || r == last {
				return errors.New("the name has too many marks on one letter: remove some")
			}
		}
		last = r
	}
	return nil
}
