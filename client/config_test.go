package client

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

func TestAServerMayBeAURLAHostOrAHostAndPort(t *testing.T) {
	for given, want := range map[string]string{
		"":                          "https://localhost:9733",
		"example.com":               "https://example.com:9733",
		" example.com:8000 ":        "https://example.com:8000",
		"::1":                       "https://[::1]:9733",
		"[::1]:8000":                "https://[::1]:8000",
		"HTTPS://example.com/game/": "https://example.com/game/",
		"a.example, b.example":      "https://a.example:9733 https://b.example:9733",
		"http://example.com":        "is not HTTPS",
		"example.com:port":          "is not a server's address",
		"ana:secret@example.com":    "holds an @",
	} {
		servers, err := parseServers(given)
		var got []string
		for _, u := range servers {
			got = append(got, u.String())
		}
		if strings.Join(got, " ") != want && (err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret")) {
			t.Errorf("%q gives %q, %v", given, got, err)
		}
	}
}

func TestTheSDKLinksNoLuaOrSQL(t *testing.T) {
	out, err := exec.Command("go", "list", "-deps", ".").Output()
	if err != nil || !strings.Contains(string(out), "/cryptoudp") {
		t.Fatalf("go list: %v\n%s", err, out)
	}
	if found := regexp.MustCompile(`(?m)^.*(lua|sql|prometheus|superserver/(server|manager|gateway|handshake)).*$`).FindAllString(string(out), -1); found != nil {
		t.Errorf("a game would link %q", found)
	}
}

func TestATokenMayEndInAFilesNewline(t *testing.T) {
	cfg := Config{Token: "abc\r\n"}
	if err := cfg.complete(); err != nil || cfg.Token != "abc" {
		t.Errorf("%q, %v", cfg.Token, err)
	}
}
