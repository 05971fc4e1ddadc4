package request

import (
	"bytes"
	"encoding/json"
	"errors"
	"net/http"
	"net/netip"
	"strings"
	"testing"
	"unicode"
)

var malformedLogins = map[string]string{
	``:                                     "empty",
	`name=ana&password=hunter2`:            "not a JSON object",
	`null`:                                 "not a JSON object",
	`{"name":"ana","password":hunter2}`:    "not valid JSON",
	`{"token":"hunter2"} {}`:               "not valid JSON",
	"\xff\xfe{\x00}\x00":                   "are missing",
	"{\x00}\x00":                           "without a byte-order mark",
	"{\"token\":\"caf\xe9\"}":              "not UTF-8",
	`{"name":7,"password":"hunter2"}`:      `"name" must be a string`,
	`{"name":"a","password":["hunter2"]}`:  `"password" must be a string`,
	`{"token":"hunter2","protocol":"1"}`:   `"protocol" must be a whole number`,
	`{"token":{},"protocol":2}`:            "protocol 1, not 2",
	`{}`:                                   "are missing",
	`{"name":"ana","password":null}`:       `"password" is missing`,
	`{"password":"hunter2"}`:               `"name" is missing`,
	`{"token":"t","password":"hunter2"}`:   "not both",
	`{"a":` + strings.Repeat("[", 12000):   "not valid JSON",
	`{"a":` + strings.Repeat(" ", 1<<14+1): "too large",
}

func TestMalformedLoginsNameTheCauseAndNoSecret(t *testing.T) {
	for body, cause := range malformedLogins {
		if _, err := Login(strings.NewReader(body)); err == nil || !strings.Contains(err.Error(), cause) || strings.Contains(err.Error(), "hunter") {
			t.Errorf("%.50q gave %v, want %q", body, err, cause)
		}
	}
}

func FuzzLogin(f *testing.F) {
	for body := range malformedLogins {
		f.Add([]byte(body[:min(len(body), 100)]))
	}
	f.Add([]byte("\ufeff" + `{"name":"\u00e9","password":"p","protocol":1,"more":[{}]}` + "\r\n"))
	f.Fuzz(func(t *testing.T, body []byte) {
		got, err := Login(bytes.NewReader(body))
		if err != nil {
			r, ok := errors.AsType[*Refusal](err)
			if !ok || r.Status/100 != 4 || r.Code == "" || len(r.Message) > 200 || strings.ContainsFunc(r.Message, unicode.IsControl) {
				t.Fatalf("the refusal is %#v", err)
			}
			return
		}
		if (got.Token != "") == (got.Name != "" && got.Password != "") {
			t.Fatalf("accepted %+v", got)
		}
		if plain, _ := json.Marshal(got); len(plain) <= MaxBytes {
			if again, err := Login(bytes.NewReader(plain)); again != got || err != nil {
				t.Fatalf("%+v reads back as %+v, %v", got, again, err)
			}
		}
	})
}

func FuzzFirstMessage(f *testing.F) {
	f.Add([]byte(`{"name":"ana","password":"p","register":true,"protocol":1}`))
	f.Add([]byte(`{"session":"0123456789abcdef","secret":"s","replies":41,"notice":3}`))
	f.Add([]byte(`{"session":"0","token":"t","register":1,"replies":-1}`))
	f.Fuzz(func(t *testing.T, body []byte) {
		got, err := Play(bytes.NewReader(body))
		if err != nil {
			r, ok := errors.AsType[*Refusal](err)
			if !ok || r.Status/100 != 4 || len(r.Message) > 200 || strings.ContainsFunc(r.Message, unicode.IsControl) || strings.Contains(r.Message, "Request") {
				t.Fatalf("the refusal is %#v", err)
			}
		} else if got.Resumes() == (got.Token != "" || got.Password != "") {
			t.Fatalf("accepted %+v", got)
		}
	})
}

func TestOnlyTrustedProxiesSayWhoTheClientIs(t *testing.T) {
	proxies := []netip.Prefix{netip.MustParsePrefix("10.0.0.0/8")}
	for _, c := range [][3]string{
		{"192.0.2.1:1", "198.51.100.1", "192.0.2.1"},
		{"10.0.0.1:1", "", "10.0.0.1"},
		{"10.0.0.1:1", "203.0.113.9, 198.51.100.1, 10.0.0.2", "198.51.100.1"},
		{"10.0.0.1:1", "203.0.113.9|198.51.100.1:4711", "198.51.100.1"},
		{"[::ffff:10.0.0.1]:1", "[2001:db8::1]:4711", "2001:db8::1"},
		{"10.0.0.1:1", "2001:db8::1", "2001:db8::1"},
		{"10.0.0.1:1", "203.0.113.9, unknown", "10.0.0.1"},
	} {
		r := &http.Request{RemoteAddr: c[0], Header: http.Header{"X-Forwarded-For": strings.Split(c[1], "|")}}
		if got := Client(r, proxies); got.String() != c[2] {
			t.Errorf("%q gave %v", c, got)
		}
	}
}

func TestHostLosesItsPortAndBrackets(t *testing.T) {
	for in, want := range map[string]string{"game.example:9733": "game.example", "game.example": "game.example", "[::1]:9733": "::1", "[::1]": "::1", "": "localhost"} {
		if got := Host(&http.Request{Host: in}); got != want {
			t.Errorf("%q gave %q", in, got)
		}
	}
}
