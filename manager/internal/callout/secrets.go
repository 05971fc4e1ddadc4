package callout

import (
	"cmp"
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// Secrets shorter than minSecret are not hidden, since they would also match ordinary text. One part of a
// URL must be minSecretWord long, or words such as "webhooks" would be hidden.
const minSecret, minSecretWord = 8, 16

// hider replaces a service's secrets in its answers. Many services repeat them: in
// a redirect, on an error page, or as a field of the webhook that was asked about.
func hider(base *url.URL, secretURL bool, headers http.Header) *strings.Replacer {
	password, _ := base.User.Password()
	secrets := []string{password}
	for _, values := range headers {
		secrets = append(secrets, values[0], values[0][strings.LastIndexByte(values[0], ' ')+1:]) // without its "Bearer"
	}
	if secretURL {
		secrets = append(secrets, strings.Trim(base.Path, "/"), strings.Trim(base.EscapedPath(), "/"), base.RawQuery, base.User.Username())
		for _, values := range base.Query() {
			secrets = append(secrets, values...)
		}
		words := slices.Concat(strings.Split(base.Path, "/"), strings.Split(base.Hostname(), "."))
		secrets = append(secrets, slices.DeleteFunc(words, func(word string) bool { return len(word) < minSecretWord })...)
	}
	var forms []string
	for _, secret := range secrets {
		if len(secret) >= minSecret {
			quoted, _ := json.Marshal(secret) // a string
			forms = append(forms, secret, url.QueryEscape(secret), url.PathEscape(secret), string(quoted[1:len(quoted)-1]), strings.ReplaceAll(secret, "/", `\/`))
		}
	}
	slices.SortFunc(forms, func(a, b string) int { return cmp.Compare(len(b), len(a)) }) // the first that matches wins
	var pairs []string
	for _, form := range forms {
		pairs = append(pairs, form, "(hidden)")
	}
	return strings.NewReplacer(pairs...)
}
