// Package docs holds the manual, and the tests that its pages lead where they say.
package docs

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

var (
	fenced   = regexp.MustCompile("(?ms)^ *```.*?^ *```")
	codeSpan = regexp.MustCompile("`[^`\n]*`")
	link     = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	heading  = regexp.MustCompile(`(?m)^#+ +(.*\S)`)
	unsaid   = regexp.MustCompile(`[^\pL\pN _-]`)
)

// prose is a page without its blocks of code, whose comments would pass for headings.
func prose(files fs.FS, page string) (string, error) {
	text, err := fs.ReadFile(files, page)
	return fenced.ReplaceAllString(string(text), ""), err
}

// anchors names a page's headings as GitHub does.
func anchors(text string) []string {
	var names []string
	seen := map[string]int{}
	for _, h := range heading.FindAllStringSubmatch(text, -1) {
		name := strings.ReplaceAll(unsaid.ReplaceAllString(strings.ToLower(link.ReplaceAllString(h[1], "")), ""), " ", "-")
		if seen[name]++; seen[name] > 1 {
			name = fmt.Sprintf("%s-%d", name, seen[name]-1)
		}
		names = append(names, name)
	}
	return names
}

func resolves(files fs.FS, page, target string) bool {
	file, anchor, hasAnchor := strings.Cut(target, "#")
	if file != "" {
		page = path.Join(path.Dir(page), file)
	}
	if !hasAnchor {
		_, err := fs.Stat(files, page)
		return err == nil
	}
	text, err := prose(files, page)
	return err == nil && slices.Contains(anchors(text), anchor)
}

func brokenLinks(t *testing.T, files fs.FS, page string) []string {
	t.Helper()
	text, err := prose(files, page)
	if err != nil {
		t.Fatal(err)
	}
	var broken []string
	for _, l := range link.FindAllStringSubmatch(codeSpan.ReplaceAllString(text, ""), -1) {
		if target := l[1]; !strings.Contains(target, "://") && !resolves(files, page, target) {
			broken = append(broken, target)
		}
	}
	return broken
}

func pages(t *testing.T, files fs.FS) []string {
	t.Helper()
	names, err := fs.Glob(files, "docs/*.md")
	if err != nil || len(names) == 0 {
		t.Fatalf("found no pages: %v", err)
	}
	return append(names, "CONTRIBUTING.md")
}

func TestEveryLinkResolves(t *testing.T) {
	repository := os.DirFS("..")
	for _, page := range append(pages(t, repository), "README.md") {
		for _, target := range brokenLinks(t, repository, page) {
			t.Errorf("%s links to %s, which does not exist", page, target)
		}
	}
}

func TestOnlyBrokenLinksAreReported(t *testing.T) {
	files := fstest.MapFS{
		"docs/b.md": {Data: []byte("# The game's `play --json`\r\n## Twice\n## Twice\n```sh\n# comment\n```\n")},
		"docs/a.md": {Data: []byte("# Top\n[a](#top) [b](b.md#the-games-play---json) [c](b.md#twice-1) [d](../docs) [e](https://example.com) `f[1](x)`\n" +
			"[g](#twice) [h](b.md#comment) ![i](c.png) [`j`](c.md#top)\n")},
	}
	want := []string{"#twice", "b.md#comment", "c.png", "c.md#top"}
	if got := brokenLinks(t, files, "docs/a.md"); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTheReadmesTableListsEveryPage(t *testing.T) {
	repository := os.DirFS("..")
	readme, err := prose(repository, "README.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, page := range pages(t, repository) {
		if !regexp.MustCompile(`(?m)^\|.*\]\(` + regexp.QuoteMeta(page) + `\)`).MatchString(readme) {
			t.Errorf("the README's table does not list %s", page)
		}
	}
}
