package client

import (
	"bytes"
	"encoding/json"
	"strings"
)

type properties map[string]json.RawMessage

// parseProperties takes anything but a JSON object for an empty one.
func parseProperties(text string) properties {
	var p properties
	if json.Unmarshal([]byte(text), &p) != nil || p == nil {
		return properties{}
	}
	return p
}

// String gives the keys in order, so that equal properties are equal strings.
func (p properties) String() string {
	if len(p) == 0 {
		return ""
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(p) // every value was parsed as JSON
	return strings.TrimSuffix(text.String(), "\n")
}

func mergeProperties(old, changed string) string {
	if changed == "" {
		return old
	}
	merged := parseProperties(old)
	for key, value := range parseProperties(changed) {
		if merged[key] = value; string(value) == "null" {
			delete(merged, key)
		}
	}
	return merged.String()
}

// diffProperties returns the change that makes old into next, or "" for none.
func diffProperties(old, next string) string {
	if old == next {
		return ""
	}
	changed := parseProperties(next)
	for key, was := range parseProperties(old) {
		if is, ok := changed[key]; !ok {
			changed[key] = json.RawMessage("null")
		} else if bytes.Equal(was, is) {
			delete(changed, key)
		}
	}
	return changed.String()
}
