package admin

import (
	"cmp"
	"net/url"
	"strconv"
	"strings"
)

// readSearch reads what every list takes: a text to find, in lower case, and a limit, which is 0 for none.
func readSearch(query url.Values) (find string, limit int, err error) {
	limit, err = strconv.Atoi(cmp.Or(query.Get("limit"), "0"))
	if err != nil || limit < 0 {
		return "", 0, badRequest("limit must be a whole number, or 0 for the whole list")
	}
	return strings.ToLower(strings.TrimSpace(query.Get("find"))), limit, nil
}

func firstOf[T any](list []T, limit int) []T { return list[:min(cmp.Or(limit, len(list)), len(list))] }
