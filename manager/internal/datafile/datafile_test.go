package datafile

import (
	"fmt"
	"strings"
	"testing"
)

func TestASpreadsheetGivesOneTableHoweverItWasSaved(t *testing.T) {
	const want = `[{"name":"épée","code":"007","weight":1.5,"rare":true,"about":"long,\nsharp"},{"name":"pelt","code":"12","weight":2,"rare":false}]`
	const commas = "name,code,weight,rare,about\népée,007,1.5,true,\"long,\nsharp\"\npelt,12,2,false,\n"
	const semicolons = "name;code;weight;rare;about\népée;007;1,5;TRUE;\"long,\nsharp\"\npelt;12;2;FALSE;\n"
	utf16 := []byte{0xff, 0xfe}
	for _, r := range strings.ReplaceAll(semicolons, ";", "\t") {
		utf16 = append(utf16, byte(r), 0)
	}
	for name, source := range map[string]string{
		"clean":                  commas,
		"Windows":                "\ufeff" + strings.ReplaceAll(commas, "\n", "\r\n"),
		"old Mac":                strings.ReplaceAll(commas, "\n", "\r"),
		"semicolons":             semicolons,
		"tabs in UTF-16":         string(utf16),
		"a named separator":      "sep=|\n" + strings.ReplaceAll(semicolons, ";", "|"),
		"a quoted decimal comma": strings.Replace(commas, "1.5", `"1,5"`, 1),
		"empty rows":             "\n,,,,\n" + strings.Replace(commas, "\npelt", "\n\n, ,,,\npelt", 1) + ",,,,\n",
		"a padded title":         "Items, v2;;;;\n;;;;\n" + semicolons,
		"a typed title":          "Our items\n" + commas,
		"a word set apart":       "Items\n\n" + commas,
		"spaces and a short row": "name, code, weight, rare, about\népée , 007, 1.5, true, \"long,\nsharp\"\npelt, 12, 2, false",
		"an empty first column":  ",name,code,weight,rare,about,\n,épée,007,1.5,true,\"long,\nsharp\",\n,pelt,12,2,false,,\n",
	} {
		if got, err := Parse("a.CSV", []byte(source)); got.JSON != want || err != nil || got.Warnings != nil {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestAColumnHasOneType(t *testing.T) {
	for cells, want := range map[string]string{
		"1 -2.50 +3 .5 1E-05": "1 -2.5 3 0.5 1e-05",
		"1,250 3":             "1.25 3",
		"1.250 0.5":           "1.25 0.5",
		"1 2 007":             `"1" "2" "007"`,
		"1234567890123456":    `"1234567890123456"`,
		"1E5":                 `"1E5"`,
		"1.2.3 0x10 NaN":      `"1.2.3" "0x10" "NaN"`,
		"true 1":              `"true" "1"`,
	} {
		got, err := Parse("a.csv", []byte("sep=;\nv\n"+strings.ReplaceAll(cells, " ", "\n")))
		if want = `[{"v":` + strings.ReplaceAll(want, " ", `},{"v":`) + "}]"; got.JSON != want || err != nil || got.Warnings != nil {
			t.Errorf("%s: got %+v, %v; want %s", cells, got, err, want)
		}
	}
}

func TestOneOddCellInAColumnOfNumbersIsWarnedOf(t *testing.T) {
	got, err := Parse("a.csv", []byte("n,price\na,1\nb,1O\nc,3"))
	if err != nil || !strings.Contains(fmt.Sprint(got.Warnings), `a.csv:3: "1O" is not a plain number`) {
		t.Error(got, err)
	}
}

func TestPricesThatBecomeTextAreWarnedOf(t *testing.T) {
	for cells, want := range map[string]string{
		"$40|$1,200.00|($5)":  `[a.csv:2: "$40" has a currency sign`,
		"0|40,50\u00a0€|-5 €": `[a.csv:3: "40,50\u00a0€" has a currency sign`,
		"$|€":                 "[]",
		"$5 off|$gold":        "[]",
	} {
		got, err := Parse("a.csv", []byte("v\n\""+strings.ReplaceAll(cells, "|", "\"\n\"")+`"`))
		if err != nil || !strings.HasPrefix(fmt.Sprint(got.Warnings), want) {
			t.Errorf("%s: got %v, %v", cells, got.Warnings, err)
		}
	}
}

func TestALastRowOfTotalsIsKeptAndWarnedOf(t *testing.T) {
	for rows, want := range map[string]string{
		"bow,2\nTOTAL:,2\n,": `[a.csv:3: the row "TOTAL:" is read like any other`,
		"total,2\nbow,2":     "[]",
		"bow,2\nsumac,2":     "[]",
	} {
		got, err := Parse("a.csv", []byte("name,price\n"+rows))
		if err != nil || !strings.HasPrefix(fmt.Sprint(got.Warnings), want) || strings.Count(got.JSON, "price") != 2 {
			t.Errorf("%q: got %v, %v", rows, got, err)
		}
	}
}

func TestBooleansThatBecomeTextAreWarnedOf(t *testing.T) {
	for cells, want := range map[string]string{
		"TRUE TRUE no FALSE": `[a.csv:4: "no" is not true or false`,
		"WAHR FALSCH":        `[a.csv:2: "WAHR" is not true or false`,
		"true VRAI":          `[a.csv:3: "VRAI" is not true or false`,
		"yes no yes":         "[]",
		"true lies and more": "[]",
	} {
		got, err := Parse("a.csv", []byte("v\n"+strings.ReplaceAll(cells, " ", "\n")))
		if err != nil || !strings.HasPrefix(fmt.Sprint(got.Warnings), want) {
			t.Errorf("%s: got %v, %v", cells, got.Warnings, err)
		}
	}
}

func TestADoubtfulFileGetsItsLineAndCause(t *testing.T) {
	for _, c := range [][3]string{
		{"a.csv:1", "", "empty"},
		{"a.csv:1", "PK\x03\x04", "workbook"},
		{"a.csv:2", "a,b\n\xe9,1", "CSV UTF-8"},
		{"a.csv:1", "a;b, kg\nx;1,5", "sep=;"},
		{"a.csv:2", "a,b\n\"x,1\ny,2", "never closed"},
		{"a.csv:1", "a,a\n1,2", "two columns"},
		{"a.csv:4", "a,b\n\"x\ny\",1\nx,1,5", "column 3, which has no name"},
		{"a.csv:2", "Saved,today,\na,b,c\n1,2,3", "remove line 1 if it is a title"},
		{"a.csv:3", "a,b\n1,2\na,b", "repeats the header"},
		{"a.csv:1", "line\nHello, friend", "put line 2 in quotes"},
		{"a.csv:1", "Our names\n\nname\nAna", "title or the name"},
		{"a.csv:2", "a,b\nx,\"1,250\"", "write 1250, or 1.250 for a fraction"},
		{"a.csv:3", "a;b\nx;0,5\ny;1.250", "thousands or decimals"},
		{"a.csv:3", "a;b\nx;5\ny;1.234,5", "thousands separators"},
		{"a.csv:1", strings.Repeat("x", 8<<20+1), "8 MiB"},
		{"a.csv:17", strings.Repeat("x", 1<<20) + strings.Repeat("\n1", 99), "16 MiB"},
		{"a.json:1", " ", "empty"},
		{"a.json:3", "[\r\n1,\r\n]", "remove the comma"},
		{"a.json:2", "{\n// no\n}", "no comments"},
		{"a.json:1", "{“a”: 1}", "straight double quotes"},
		{"a.json:2", "{}\n{}", "one value"},
		{"a.json:1", "[1, ", "closing bracket"},
		{"a.json:1", "[12345678901234567890]", "as a string"},
	} {
		name, _, _ := strings.Cut(c[0], ":")
		if _, err := Parse(name, []byte(c[1])); err == nil || !strings.HasPrefix(err.Error(), c[0]+": ") || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%.50q: got %v, want %s and %q", c[1], err, c[0], c[2])
		}
	}
}
