package luavm

import (
	"strings"
	"testing"
	"time"
)

func TestBitWorksOnSigned32BitNumbers(t *testing.T) {
	expectOutput(t, [][2]string{
		{`print(bit.tobit(0xffffffff),bit.tobit(2^40+1234),bit.tobit(-1.5),bit.tobit(2.5),bit.tobit("7"))`, "-1 1234 -2 2 7"},
		{`print(bit.band(0xff,0x0f,6),bit.bor(1,2,2^31),bit.bxor(5,1,1),bit.bnot(0))`, "6 -2147483645 5 -1"},
		{`print(bit.lshift(1,40),bit.rshift(-256,8),bit.arshift(-256,8),bit.lshift(1,-1))`, "256 16777215 -1 -2147483648"},
		{`print(bit.tohex(bit.rol(0x12345678,12)),bit.tohex(bit.ror(0x12345678,12)),bit.tohex(bit.bswap(0x12345678)))`, "45678123 67812345 78563412"},
		{`print(bit.tohex(-1,-4),bit.tohex(0x21,1),bit.tohex(1,99),pcall(bit.band))`, "FFFF 1 00000001 false bad argument #1 to '?' (number expected, got no value)"},
	})
}

func TestUTF8CountsInCharacters(t *testing.T) {
	expectOutput(t, [][2]string{
		{`print(utf8.char(72,233,0x20ac,0x1f600),utf8.codepoint("Hé€",1,-1))`, "Hé€😀 72 233 8364"},
		{`print(utf8.len("Hé€"),utf8.len("Hé€",4),utf8.len(""),utf8.len("a\255b"))`, "3 1 0 nil 2"},
		{`for at,code in utf8.codes("aé€") do print(at,code) end`, "1 97|2 233|4 8364"},
		{`for c in ("é\0€"):gmatch(utf8.charpattern) do print(#c) end`, "2|1|3"},
		{`local s="aé€" print(utf8.offset(s,3),utf8.offset(s,-1),utf8.offset(s,0,5),utf8.offset(s,4),utf8.offset(s,5))`, "4 4 4 7 nil"},
		{`print(utf8.upper("éß ж"),utf8.lower("ÉΟΔΟΣ"))`, "ÉSS Ж éοδος"},
		{`for i=-6,6 do for j=-6,6 do assert(utf8.sub("aébé",i,j)==("a.b."):sub(i,j):gsub("%.","é")) end end print(utf8.sub("né€",2))`, "é€"},
	})
}

func TestOSTellsTheTimeOfItsOwnClock(t *testing.T) {
	now := time.Date(2026, 7, 1, 23, 30, 5, 5e8, time.FixedZone("elsewhere", 3600))
	var printed []string
	s := &script{t: t, VM: New(Config{Now: func() time.Time { return now }, Print: func(_, text string) { printed = append(printed, text) }})}
	defer s.Close()
	s.env, now = s.NewEnv(), now.Add(2*time.Second)
	s.value(`print(os.time(), os.clock(), os.date())
		print(os.date("%F %R %Z", nil, "Europe/Berlin"), os.date("%R", 0, "Asia/Kolkata"))
		local d = os.date("*t", nil, "Europe/Berlin") print(d.day, d.hour, d.isdst)`)
	want := "1782945007\t2\tWed Jul  1 22:30:07 2026|2026-07-02 00:30 CEST\t05:30|2\t0\ttrue"
	if got := strings.Join(printed, "|"); got != want {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestDatesAreThoseOfLua51InUTC(t *testing.T) {
	t.Setenv("TZ", "UTC")
	compare(t, []string{
		`return os.date("%a %A %b %B %c %d %H %I %j %m %M %p %S %U %w %W %x %X %y %Y %Z %% %e %F %T %u %V", 1e9)`,
		`local d=os.date("!*t",951782400.9) return d.year,d.month,d.day,d.hour,d.min,d.sec,d.wday,d.yday,d.isdst`,
		`return os.time{year=2024,month=14,day=-3},os.time{year="2000",month=1,day=1,hour=0,sec=90},os.difftime(9.9,2)`,
		`return pcall(os.time,{year=2000})`,
	})
}

func TestLibrariesRefuseBadInputWithItsCause(t *testing.T) {
	for source, want := range map[string]string{
		`utf8.char(0xD800)`:                    "value out of range",
		`utf8.char(2^32+65)`:                   "value out of range",
		`utf8.upper("\233")`:                   "invalid UTF-8",
		`utf8.codepoint("é",2)`:                "invalid UTF-8",
		`utf8.codepoint(("x"):rep(9000),1,-1)`: "too long",
		`for _ in utf8.codes("a\128") do end`:  "invalid UTF-8",
		`utf8.offset("é",1,2)`:                 "continuation byte",
		`os.date("%c",1.7e12)`:                 "in seconds",
		`os.date("%c",0/0)`:                    "in seconds",
		`os.date("%c",0,"Berlin")`:             `such as "Europe/Berlin"`,
		`os.date("%c",0,"Local")`:              "unknown time zone",
		`os.date("%c",0,"Europe/../UTC")`:      "unknown time zone",
		`os.date("!%c",0,"Asia/Tokyo")`:        "remove the !",
		`os.date(("%c"):rep(6000))`:            "format too long",
		`os.time{year=1e300,month=1,day=1}`:    "'year' is out-of-bound",
	} {
		if e := newScript(t).failure(source); !strings.Contains(e.Message, want) {
			t.Errorf("%s: got %v, want %q", source, e, want)
		}
	}
}

func TestErrorsAndLineEndsAreThoseOfLua51(t *testing.T) {
	compare(t, []string{
		`return select(2,pcall(nil))=="attempt to call a nil value",select(2,xpcall(5,id)):find(":%d+:")`,
		`return select(2,pcall(string.rep)):find(":%d+:"),select(2,pcall(assert,false,"x"))=="x"`,
		`return select(2,pcall(function() string.rep() end)):find(":%d+:")~=nil`,
		"return (\"a\\\n\rb\\\r\nc\"):byte(1,-1)",
		"return ([[a\n\r\n\rb\r\rc\r\n\rd]]):byte(1,-1)",
		"local function line(f) return select(2,pcall(f)):match(':(%d+):') end return line(function() for k in\n3\ndo end end)-line(function() error('') end)",
	})
}

func TestAnEscapeThatLua51LacksRunsAndIsWarnedOf(t *testing.T) {
	for source, want := range map[string]string{
		`"caf\u{e9}"`:  `no escape \u{e9}, and reads it as plain "u{e9}"; type é itself, or use utf8.char(0xE9)`,
		`'\u200b'`:     `; use utf8.char(0x200B)`,
		`"\xc3\xA9"`:   `write bytes in decimal: \195\169`,
		`"a\z  b"`:     `with ..`,
		`"\d+\."`:      `write %d in a pattern`,
		`"C:\Games\é"`: `write \\ for a backslash`,
		`"\\d\a\b\f\n\r\t\v\"\'\065\` + "\n" + `"..[[\d]] -- "\d"`: "",
	} {
		chunk, err := Compile("t.lua", []byte("\nreturn "+source))
		if err != nil {
			t.Fatal(err)
		}
		got := chunk.Warnings
		if want == "" && len(got) > 0 || want != "" && (len(got) != 1 || got[0].Line != 2 || !strings.Contains(got[0].Error(), want)) {
			t.Errorf("%s: got %v, want %q", source, got, want)
		}
	}
	expectOutput(t, [][2]string{{`print("\u{e9}\xc3")`, "u{e9}xc3"}})
	if chunk, err := Compile("t.lua", []byte(strings.Repeat("x='\\q'\n", 99))); err != nil || len(chunk.Warnings) != maxOddEscapes {
		t.Errorf("the warnings are not bounded, or %v", err)
	}
}
