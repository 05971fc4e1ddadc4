package luavm

import (
	"errors"
	"strings"
	"testing"

	lua "github.com/yuin/gopher-lua"
	"golang.org/x/text/encoding/unicode"
)

func TestFilesLoadAsEditorsSaveThem(t *testing.T) {
	const clean = "--[==== a heading\nlocal s=[[é\n😀]]\f\nerror(s)"
	crlf := strings.ReplaceAll(clean, "\n", "\r\n")
	files := []string{clean, crlf, "\ufeff" + crlf, strings.ReplaceAll(clean, "\n", "\r"), "\ufeff#!/usr/bin/lua " + clean}
	for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
		wide, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(crlf)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, wide)
	}
	for _, file := range files {
		if got := newScript(t).failure(file).Error(); got != `t.lua:4: é\n😀` {
			t.Errorf("%q: %s", file, got)
		}
	}
}

var syntaxErrors = [][2]string{
	{"x=1\ny='caf\xe9'", "2: byte 0xE9 is not UTF-8; the file seems to be in a Windows code page"},
	{"x\x00=\x00'\x00\xe9\x00'\x00", "1: the text has zero bytes, as UTF-16 without a byte-order mark"},
	{"\x1bLuaQ\x00", "1: file is compiled Lua"},
	{"\nif a != b then end", "2: syntax error near '!': write ~= for"},
	{"x += 1", "1: syntax error near '+': Lua has no compound assignment"},
	{"t.s ..= 'a'", "compound assignment"},
	{"i++", "no ++"},
	{"// note", "a comment starts with --"},
	{"x = a // b", "math.floor"},
	{"/* note */", "long comment"},
	{"if a && b then end", "write 'and'"},
	{"if a || b then end", "write 'or'"},
	{"if !a then end", "write 'not'"},
	{"if a === b then end", "write == to compare"},
	{"if a = b then end", "write == to compare"},
	{"x = [1,2]", "in braces"},
	{"x = a ? b : c", "condition and a or b"},
	{"var x = 1", "write 'local'"},
	{"for i=1,2 do continue end", "goto continue"},
	{"x = {repeat = true}", "'repeat' is a reserved word"},
	{"npc.goto(1)", "'goto' is a reserved word"},
	{"x = “a”", "1: unexpected character U+201C"},
	{"x =\u00a01", "U+00A0"},
	{"if a\nb() end", "2: 'then' expected near 'b'"},
	{"for k,v pairs(t) do end", "'in' expected near 'pairs'"},
	{"while a b() end", "'do' expected"},
	{"x = {\na=1\nb=2}", "3: '}' expected (to close '{' at line 1) near 'b': is a comma missing?"},
	{"f(1,\n2\n\n", "2: ')' expected (to close '(' at line 1) near the end of the file"},
	{"function f()\n  if a then\n    b()\nend\n\n", "4: 'end' expected (to close 'function' at line 1) near the end of the file: by its indentation, the 'if' at line 2"},
	{"x = 1\nend", "2: unexpected symbol near 'end'"},
	{"x =", "1: expression expected near the end of the file"},
	{"\nx", "2: '=' expected near the end of the file"},
	{"x = 1 +\n* 2", "2: expression expected near '*'"},
	{"local 5", "name expected near '5'"},
	{"return 1\nx=2", "2: unexpected symbol near 'x'"},
	{"\nx='abc\ny=1", "2: unfinished string"},
	{"\nx=[[abc\n\n", "2: unfinished long string"},
	{"\n--[=[abc]]\n\n", "2: unfinished long comment"},
	{`x="\300"`, "too large"},
	{"x=1e+ ", "malformed number"},
	{"\nbreak", "2: no loop to break"},
	{"goto out\n", "1: no visible label 'out'"},
	{"goto l local x ::l:: print(x)", "jumps into the scope of local 'x'"},
	{"::l:: ::l::", "already defined"},
	{"function f() return ... end", "outside a vararg function"},
	{strings.Repeat("local x ", 201), "more than 200 local"},
	{"f(" + strings.Repeat("1,", 300) + "1)", "too complex"},
	{"x=" + strings.Repeat("not ", 3000) + "x", "nested more than"},
}

func TestSyntaxErrorsNameTheLineAndTheWayOut(t *testing.T) {
	for _, c := range syntaxErrors {
		if _, err := Compile("t.lua", []byte(c[0])); err == nil || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%.60q\n got %v\nwant %s", c[0], err, c[1])
		}
	}
	if _, err := Parse("t.lua", make([]byte, MaxSource+1)); err == nil || !strings.Contains(err.Error(), "too large") {
		t.Error(err)
	}
}

func FuzzAnySourceCompilesOrIsRefusedWithALine(f *testing.F) {
	for _, c := range syntaxErrors[:len(syntaxErrors)-3] {
		f.Add(c[0])
	}
	f.Add(`local a,b=... for k,v in pairs{1,x=2,[3]=a} do a,b=b and k,function() return v..#"s" end end return a`)
	f.Fuzz(func(t *testing.T, source string) {
		chunk, err := Compile("t.lua", []byte(source))
		if err == nil {
			s := newScript(t)
			_, err = s.Call(s.Load(chunk, s.env), lua.LNumber(1))
			if err != nil && strings.Contains(err.Error(), "internal error") {
				t.Fatal(err)
			}
		} else if e, ok := errors.AsType[*Error](err); !ok || e.Line < 1 || strings.Contains(e.Error(), "\n") {
			t.Fatalf("%#v", err)
		}
	})
}
