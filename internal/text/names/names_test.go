package names

import (
	"strings"
	"testing"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

var everyday = []string{
	"Ana", "xX_Ana_Xx", "O'Brien", "Anne-Marie", "Sir Ana 2", "[TAG]Ana", "007", "José", "Nguyễn", "Straße",
	"Işık", "İpek", "Οδυσσέας", "ᾯδή", "Наташа", "李", "佐々木", "二〇二", "约翰·史密斯", "ジョン・スミス", "ルーシー", "김민수", "ㅋㅋ",
	"น้ำฝน", "ຄຳ", "प्रिया", "क्\u200dष", "ශ්\u200dරී", "தமிழ்", "လျှော့", "བསྒྲུབས་པ", "علی\u200cرضا", "مُحَمَّد", "علي123", "123علي",
	"علي٣", "Ali_علي", "דָּוִד7", "ג׳ון", "Gal·la", "Տաթև", "ᏣᎳᎩ", "ნინო", "ሰላም", strings.Repeat("𠮷", MaxLength),
}

func TestEverydayNamesAreKeptAsTyped(t *testing.T) {
	for _, name := range everyday {
		want := norm.NFC.String(name)
		for _, form := range []string{name, norm.NFD.String(name)} {
			if got, err := Clean(form); got != want || err != nil {
				t.Errorf("Clean(%+q) = %+q, %v", form, got, err)
			}
		}
		for _, form := range []string{strings.ToUpper(name), strings.ToLower(name), norm.NFKD.String(name), Key(name)} {
			if Key(form) != Key(name) {
				t.Errorf("%+q and %+q have different keys", form, name)
			}
		}
	}
}

func TestCleanUndoesWhatKeyboardsAdd(t *testing.T) {
	for in, want := range map[string]string{
		" Ana \r\n": "Ana", "Sir \u00a0 Ana": "Sir Ana", "山田\u3000太郎": "山田 太郎", "Ａｎａ１": "Ana1", "ｶﾞｲ": "ガイ", "O’Brien": "O'Brien",
	} {
		if got, err := Clean(in); got != want || err != nil {
			t.Errorf("Clean(%q) = %q, %v; want %q", in, got, err, want)
		}
	}
}

// Stored accounts depend on these exact keys.
func TestKeysNeverChange(t *testing.T) {
	for key, spellings := range map[string][]string{
		"ana":      {"ANA", "Ａｎａ", "𝐀𝐧𝐚", " ana "},
		"aná":      {"ANÁ", "ana\u0301"},
		"a na":     {"A  na"},
		"strasse":  {"Straße", "STRAẞE", "STRASSE"},
		"οδυσσέασ": {"Οδυσσέας", "ΟΔΥΣΣΈΑΣ"},
		"işik":     {"IŞIK", "ışık", "İŞİK"},
		"علیرضا":   {"علی\u200cرضا"},
		"fin":      {"ﬁn"},
	} {
		for _, name := range spellings {
			if got := Key(name); got != key {
				t.Errorf("Key(%q) = %q, want %q", name, got, key)
			}
		}
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	for cause, list := range map[string][]string{
		"empty":             {"", " \u3000"},
		"UTF-8":             {"Jos\xe9"},
		"too long":          {strings.Repeat("a", MaxLength+1), strings.Repeat("a", 1<<20), strings.Repeat("ﷺ", 20)},
		"invisible":         {"A\u200bna", "A\u200dna", "Ana\u200c", "\u202eAna", "\u3164", "Ana\uffa0", "Ana\u115f", "Ana\ufe0f", "葛\U000e0100", "A\u00adna", "A\u034fna", "A\x00", "A\nna", "\x1b[1mAna", "\ufeffAna", "Ana\U000e0041", "Ana\ue000"},
		"may not contain":   {"Ana😀", "Ana\u2800", "a\u20dd", "عـلي", "Ana\ufffd"},
		"too many marks":    {"a\u0300\u0301\u0302\u0303", "é\u0301", "a" + strings.Repeat("\u0301\u0300", 40), "ก\u0e49\u0e49"},
		"not on a letter":   {"\u0301a", "a \u0301"},
		"letter or a digit": {"---"},
		"stand together":    {"علي٣۴"},
	} {
		for _, name := range list {
			if _, err := Clean(name); err == nil || !strings.Contains(err.Error(), cause) {
				t.Errorf("Clean(%+.40q) = %v, want %q", name, err, cause)
			}
		}
	}
}

func TestEveryCasedLetterHasOneKey(t *testing.T) {
	for r := range rune(unicode.MaxRune) {
		other := unicode.SimpleFold(r)
		if other == r {
			continue
		}
		if key := Key(string(r)); key != Key(string(other)) || key != Key(key) {
			t.Errorf("%U has key %+q, and %U has %+q", r, key, other, Key(string(other)))
		}
	}
}

func FuzzClean(f *testing.F) {
	for _, name := range everyday {
		f.Add(name)
	}
	f.Fuzz(func(t *testing.T, name string) {
		shown, err := Clean(name)
		if err != nil {
			return
		}
		if again, err := Clean(shown); again != shown || err != nil {
			t.Errorf("%+q cleans to %+q and then to %+q, %v", name, shown, again, err)
		}
		if key := Key(shown); key != Key(name) || key != Key(norm.NFD.String(shown)) || len(key) > MaxKeyBytes {
			t.Errorf("%+q has an unsteady or long key, %+q", name, key)
		}
	})
}

func TestPasswordsAreNormalisedAndBounded(t *testing.T) {
	if Password("ｃafe\u0301\u00a0Noir ") != "café Noir " {
		t.Error("normal form or width changes a password, or case and spaces do not")
	}
	for password, cause := range map[string]string{
		"12345678": "", "i ❤️ ponies": "", strings.Repeat("鍵", MaxPassword): "",
		"1234567": "short", strings.Repeat("e\u0301", 7): "short", strings.Repeat("a", MaxPassword+1): "long",
		"12345678\r": "control", "12345678\xff": "UTF-8", "12345678\ufffd": "UTF-8",
	} {
		err := CheckPassword(password, MinPassword)
		if (err == nil) != (cause == "") || err != nil && !strings.Contains(err.Error(), cause) {
			t.Errorf("CheckPassword(%.20q) = %v, want %q", password, err, cause)
		}
	}
}
