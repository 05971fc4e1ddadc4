package store

import (
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

func TestAMigrationKeepsTheReleasesChecksumHoweverItIsSaved(t *testing.T) {
	const (
		text     = "CREATE TABLE notes (note TEXT);\r\n\ufeffINSERT INTO notes VALUES ('é\r\n\ufeff\x00🐉');"
		released = "a69eccec551f15b422f1e76a035a1b7ebafe28524ed6a0f4e74bd69b72cbcc55"
	)
	for _, as := range []encoding.Encoding{
		unicode.UTF8, unicode.UTF8BOM,
		unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		saved, err := as.NewEncoder().String(text)
		succeed(t, err)
		m := migration{file: "1.sql"}
		succeed(t, m.read(folderOf(m.file, saved)))
		wantEqual(t, m.checksums()[2], released)
	}
}
