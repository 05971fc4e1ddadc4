package store

import (
	"fmt"
	"os"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/superserver/superserver/internal/testing/testdb"
)

func TestTheDocumentedDifferencesBetweenDatabasesHold(t *testing.T) {
	t.Parallel()
	manual, err := os.ReadFile("../../docs/storage.md")
	succeed(t, err)
	section := regexp.MustCompile("(?s)### SQL that differs.*?```sql(.*?)```(.*?)\n## ").FindStringSubmatch(string(manual))
	lines := regexp.MustCompile("(?m)^\\| `.*").FindAllString(section[2], -1)
	if len(lines) == 0 {
		t.Fatal("the manual lists no differences")
	}
	for i, open := range []func(testing.TB) string{testdb.SQLite, testdb.MariaDB, testdb.MySQL} {
		t.Run([]string{"sqlite", "mariadb", "mysql"}[i], func(t *testing.T) {
			t.Parallel()
			f := newFixture(t, open(t))
			create, insert, _ := strings.Cut(section[1], ";")
			if f.s.mysql {
				f.raw("ALTER DATABASE" + unicodeDefaults) // as the manual has it made
			}
			wantEqual(t, f.outcome(create), "0")
			for _, line := range lines {
				cells := strings.Split(strings.ReplaceAll(line[2:], "`", ""), " | ")
				if strings.Contains(cells[4], "Linux") && runtime.GOOS != "linux" {
					continue
				}
				f.raw("DELETE FROM t")
				wantEqual(t, f.outcome(insert), "1")
				var got string
				for statement := range strings.SplitSeq(cells[0], ", then ") {
					got = f.outcome(statement)
				}
				if got != cells[1+i] {
					t.Errorf("%s gives %s; the manual says %s", cells[0], got, cells[1+i])
				}
			}
		})
	}
}

// outcome runs a script's statement, and tells its result as the manual does.
func (f fixture) outcome(statement string) string {
	var result any
	var err error
	if strings.HasPrefix(statement, "SELECT") {
		var rows [][]any
		if _, rows, err = f.Query(f.ctx, statement, nil); err == nil {
			result = rows[0][0]
		}
	} else {
		result, _, err = f.Exec(f.ctx, statement, nil)
	}
	if err != nil {
		f.t.Log(statement, ": ", err)
		return "error"
	}
	return strings.Trim(fmt.Sprint(result), "<>")
}
