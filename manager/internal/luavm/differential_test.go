package luavm

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/superserver/superserver/internal/testing/testtool"
)

// compare runs each case, a function body, here and in the reference interpreter.
func compare(t *testing.T, cases []string) {
	reference := testtool.Need(t, "lua5.1", "apt-get install lua5.1")
	prelude, err := os.ReadFile("testdata/prelude.lua")
	if err != nil {
		t.Fatal(err)
	}
	s := newScript(t)
	s.value(string(prelude))
	program := []string{string(prelude)}
	for _, body := range cases {
		source := "case(function(...) " + body + " end)"
		s.value(source)
		program = append(program, source)
	}
	cmd := exec.Command(reference, "-")
	cmd.Stdin = strings.NewReader(strings.Join(program, "\n"))
	out, err := cmd.CombinedOutput()
	want := strings.Split(strings.TrimSpace(strings.ReplaceAll(string(out), "\r", "")), "\n")
	if err != nil || len(want) != len(cases) || len(s.printed) != len(cases) {
		t.Fatalf("%d cases gave %d lines here and %d in lua5.1 (%v): %.300s", len(cases), len(s.printed), len(want), err, out)
	}
	for i, got := range s.printed {
		if got != want[i] {
			t.Errorf("%s\n   got %s\nlua5.1 %s", cases[i], got, want[i])
		}
	}
}

func TestCorpusRunsAsInLua51(t *testing.T) {
	files, _ := filepath.Glob("testdata/*.cases")
	if len(files) == 0 {
		t.Fatal("no corpus")
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			text, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			compare(t, slices.DeleteFunc(strings.Split(string(text), "\n"), func(line string) bool {
				return strings.TrimSpace(line) == "" || strings.HasPrefix(line, "--")
			}))
		})
	}
}

func TestGeneratedCasesRunAsInLua51(t *testing.T) {
	count := max(400/slowdown, 60) // the race detector has nothing to find here
	if os.Getenv("SUPERSERVER_TEST_LONG") != "" {
		count = 20_000
	}
	for name, generate := range map[string]func(generator) string{
		"assignments": generator.assignments,
		"programs":    generator.program,
		"patterns":    generator.patternCase,
		"formats":     generator.formatCase,
		"tables":      generator.tableCase,
	} {
		t.Run(name, func(t *testing.T) {
			g := generator{rand.New(rand.NewPCG(1, 2))}
			cases := make([]string, count)
			for i := range cases {
				cases[i] = generate(g)
			}
			compare(t, cases)
		})
	}
}

func TestLargeFunctionsRunAsInLua51(t *testing.T) {
	series := func(format string, n int) string {
		var b strings.Builder
		for i := range n {
			fmt.Fprintf(&b, format, i)
		}
		return b.String()
	}
	compare(t, []string{
		"local t={" + series("%d,", 30_000) + "id(1,2)} return #t,t[25551],t[30002]",
		"local t={" + series("k%d=%[1]d.5,", 600) + "} function t:late(x) return self.k599+x end t.y,t.z=0.25,'s' for _ in pairs(t) do end return t:late(7.75),t.y<9.125,t.z",
		"local x=0 if x<0 then " + series("elseif x==%d-900 then return %[1]d ", 1000) + "end",
		series("local v%d=%[1]d ", 190) + "return v0+v189,id(v100,v101)",
		"return 0" + series("+%d", 1000) + ",''" + series("..'%d'", 150),
	})
}

type generator struct{ *rand.Rand }

func (g generator) pick(options ...string) string { return options[g.IntN(len(options))] }

func (g generator) several(most int, separator string, one func() string) string {
	parts := make([]string, 1+g.IntN(most))
	for i := range parts {
		parts[i] = one()
	}
	return strings.Join(parts, separator)
}

// expand fills each $x of a template with the result of its rule.
func expand(template string, rule func(byte) string) string {
	before, after, found := strings.Cut(template, "$")
	if !found {
		return template
	}
	return before + rule(after[0]) + expand(after[1:], rule)
}

func (g generator) assignments() string {
	places := []string{"a", "b", "c", "u", "G", "t.x", "t.y", "t[1]", "t[a]", "r[b]", "r.x"}
	body := g.several(4, " ", func() string {
		targets := g.several(4, ",", func() string { return g.pick(places...) })
		return targets + "=" + g.several(4, ",", func() string {
			p := g.pick(places...)
			return g.pick(p, p, p, "-("+p+" or 9)", "id("+p+",a)", "(id(b,c))", "none()", "...", p+" and b", "7")
		})
	})
	return "local u=4 G=5 return (function(...) local a,b,c,t,r=1,2,3,{6,x=7,y=8},{} " + body + " return a,b,c,u,G,t,r end)(11,12)"
}

func (g generator) expression(depth int) string {
	if depth == 0 {
		return g.pick("a", "b", "c", "a", "b", "t.x", "t[2]", "G", "nil", "true", "false", "1", "2", "'s'", "...", "none()")
	}
	return expand(g.pick("$e and $e", "$e or $e", "($e and $e)", "($e or $e)", "not $e", "($e==$e)", "$e~=$e", "id($e,$e)", "(id($e))",
		"($n+$n)", "($n%3)", "($n<$n)", "($n>=$n)", "-$n", "($n..$n)", "({$e,$e})[2]", "({k=$e}).k", "select('#',$e,$e)",
		"(function(...) return $e end)($e)", "t:m($e)", "$e"),
		func(rule byte) string {
			if rule == 'n' {
				return "num(" + g.expression(g.IntN(depth)) + ")"
			}
			return g.expression(g.IntN(depth))
		})
}

func (g generator) block(depth int) string {
	return g.several(4, "; ", func() string {
		forms := []string{"$v=$e", "local $v=$e", "local $v,$v=$e,$e", "$v,$v=$e,$e", "t.x=$e", "t[2],G=$e", "log($e,$e)",
			"keep(function() $v=num($v)+1 return a,b,c end)", "keep(function() return $v end)"}
		if depth > 0 {
			forms = append(forms, "do $b end", "if $e then $b end", "if $e then $b elseif $e then $b else $b end",
				"for $v=1,2 do $b; if $e then break end; $b end", "for $v,$v in ipairs{5,6} do $b; if $e then break end end",
				"do local n=0 while n<2 and ($e) do n=n+1; $b end end", "do local n=0 repeat n=n+1; $b until n>1 or $e end",
				"log(pcall(function(...) $b; if $e then error('x') end return $e end,$e))",
				"for $v in coroutine.wrap(function(...) $b; coroutine.yield(1); $b end) do $b end")
		}
		return expand(g.pick(forms...), func(rule byte) string {
			switch rule {
			case 'v':
				return g.pick("a", "b", "c")
			case 'e':
				return g.expression(g.IntN(4))
			}
			return g.block(depth - 1)
		})
	})
}

func (g generator) program() string {
	return `local out,kept={},{} G=3 local function num(v) return type(v)=="number" and v%1000+1 or 1 end ` +
		`local function log(...) out[#out+1]={...} end local function keep(f) kept[#kept+1]=f end ` +
		`local a,b,c,t=1,false,nil,{x=4,m=function(_,...) return ... end} ` +
		g.block(3) + "; for _,f in ipairs(kept) do log(f()) end return a,b,c,G,t,out"
}

func (g generator) pattern(depth int) string {
	return g.several(4, "", func() string {
		switch n := g.IntN(10); {
		case n == 0 && depth > 0:
			return "(" + g.pattern(depth-1) + ")"
		case n == 1:
			return g.pick("()", "%b()", "%bab", "%f[%w]", "%f[^a]")
		}
		return g.pick("a", "b", ".", " ", "%s", "%a", "%d", "%W", "%(", "[ab]", "[^a ]", "[a-c1]", "[%d%s]") + g.pick("", "", "*", "+", "-", "?")
	})
}

func (g generator) patternCase() string {
	subject := g.several(14, "", func() string { return g.pick("a", "a", "b", "c", " ", " ", "1", "(", ")", "") })
	p := g.pattern(2)
	if g.IntN(8) == 0 {
		p = g.pick("", "a*", " +") + "(" + g.pattern(0) + ")" + g.pick("", ".-") + "%1"
	}
	p = g.pick("", "", "", "^") + p + g.pick("", "", "$")
	return fmt.Sprintf(`local s,p=%q,%q return {s:find(p,%d)},{s:match(p)},all(s:gmatch(p)),s:gsub(p,"<%%1>")`, subject, p, g.IntN(9)-3)
}

func (g generator) formatCase() string {
	verb := g.pick("d", "i", "u", "o", "x", "X", "e", "E", "f", "g", "G", "s")
	value := g.pick("0", "1", "7", "255", "100000", "1e6", "123456789", "2^40", "0.5", "2.5", "1/3", "1e-5", "0.00012345", "99.995")
	if !strings.Contains("uoxX", verb) && value != "0" {
		value = g.pick("", "-") + value
	}
	flags := g.several(3, "", func() string { return g.pick("", "", "-", "+", " ", "#", "0") })
	return fmt.Sprintf(`return ("[%%%s%s%s%s]"):format(%s),tostring(%v)`, flags, g.pick("", "1", "8", "20"),
		g.pick("", "", ".", ".0", ".3", ".12"), verb, value, g.NormFloat64()*[]float64{1e-9, 1e-3, 1, 1e9, 1e30}[g.IntN(5)])
}

// tableCase keeps t a proper list, since # of anything else is Lua's to choose.
func (g generator) tableCase() string {
	return "local t,s,out={},{},{} " + g.several(40, " ", func() string {
		return expand(g.pick("t[#t+1]=$n", "table.insert(t,$n)", "table.insert(t,$n%(#t+1)+1,$n)", "t[#t]=nil", "table.sort(t)",
			"out[#out+1]=table.remove(t)", "out[#out+1]=table.remove(t,$n)", "do local n=#t t[n+2]=$n t[n+1]=$n end", "t={unpack(t)}",
			"out[#out+1]=table.concat(t,',')", "s[$n]=$n", "s[$n]=$n", "s[$n]=nil", "s['k'..$n]=$n", "rawset(s,$n,rawget(s,$n))",
			"for k,v in pairs(s) do if v%3==0 then s[k]=nil end id(#s) end", "out[#out+1]=#all(ipairs(s))"),
			func(byte) string { return fmt.Sprint(g.IntN(9)) })
	}) + " return t,#t,s,out"
}
