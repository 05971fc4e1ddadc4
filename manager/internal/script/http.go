package script

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/superserver/superserver/manager/internal/callout"
	"github.com/superserver/superserver/manager/internal/zone"
)

func httpFunctions() map[string]func(call) int { return map[string]func(call) int{"request": request} }

// RequestFields are the options of http.request.
func RequestFields() []string { return []string{"body", "headers", "json", "method", "path", "query"} }

func request(c call) int {
	c.mustBeInTask()
	service, options := c.toString(c.arg(1), "the service's name"), c.options(2, RequestFields())
	if strings.Contains(service, "://") {
		c.fail("give a service's name and not a URL; the operator's settings name each service, as [services.NAME]")
	}
	r := callout.Request{
		Service: service, Method: http.MethodGet,
		Query: c.toPairs(options.RawGetString("query"), "query"), Headers: map[string]string{},
	}
	for name, value := range c.toPairs(options.RawGetString("headers"), "headers") {
		r.Headers[strings.ToLower(name)] = value
	}
	switch body, json := options.RawGetString("body"), options.RawGetString("json"); {
	case body != lua.LNil && json != lua.LNil:
		c.fail("give json or body, and not both")
	case body != lua.LNil:
		r.Method, r.Body = http.MethodPost, c.toString(body, "body")
	case json != lua.LNil:
		r.Method, r.Body = http.MethodPost, c.encode(json, "json", callout.MaxBody)
		if r.Headers["content-type"] == "" {
			r.Headers["content-type"] = "application/json"
		}
	}
	if method := options.RawGetString("method"); method != lua.LNil {
		r.Method = strings.ToUpper(c.toString(method, "method"))
	}
	if path := options.RawGetString("path"); path != lua.LNil {
		r.Path = c.toText(path, "path")
	}
	c.check(r.Check())
	return c.suspend(c.zone.Call(r))
}

// toPairs reads a table of names with plain values, which may be nil.
func (c call) toPairs(v lua.LValue, what string) map[string]string {
	pairs := map[string]string{}
	if v == lua.LNil {
		return pairs
	}
	t := c.toTable(v, what)
	for key, value := t.Next(lua.LNil); key != lua.LNil; key, value = t.Next(key) {
		c.vm.Spend(tableSteps)
		name := c.toString(key, "each name in "+what)
		if value.Type() == lua.LTBool {
			value = lua.LString(value.String())
		}
		pairs[name] = c.toText(value, what+"."+name)
	}
	return pairs
}

func (b *body) resumeWithResponse(r zone.CallResult) (bool, error) {
	if r.Err == nil && (r.Status == http.StatusTooManyRequests || r.Status >= http.StatusInternalServerError) {
		r.Err = fmt.Errorf("it answered %d %s", r.Status, http.StatusText(r.Status))
	}
	if r.Err != nil {
		return b.task.Fail(fmt.Sprintf("http.request: the service %.64q: %v", r.Service, r.Err))
	}
	response, headers := b.vm.L.CreateTable(0, 4), b.vm.L.CreateTable(0, len(r.Headers)+1)
	for _, name := range slices.Sorted(maps.Keys(r.Headers)) {
		headers.RawSetString(name, lua.LString(r.Headers[name]))
	}
	response.RawSetString("status", lua.LNumber(r.Status))
	response.RawSetString("headers", headers)
	response.RawSetString("body", lua.LString(r.Body))
	if value, err := b.vm.Decode(strings.TrimPrefix(r.Body, "\ufeff")); err == nil {
		response.RawSetString("json", value)
	}
	return b.task.Resume(response)
}
