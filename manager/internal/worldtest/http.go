package worldtest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/superserver/superserver/manager/internal/callout"
)

// standIn answers for a service. Nothing that a test runs reaches the network.
type standIn func(callout.Request) (callout.Response, error)

func (s *stage) callService(_ context.Context, r callout.Request) (callout.Response, error) {
	if answer := s.services[r.Service]; answer != nil {
		return answer(r)
	}
	return callout.Response{}, fmt.Errorf("a test reaches no real service; stand in for it with t:http(%q, function(request) … end)", r.Service)
}

func standInFor(c call) lua.LValue {
	service, fn := c.text(1, "the service's name"), as[*lua.LFunction](c, c.arg(2), "the stand-in", "a function")
	t, where := c.test, c.here()
	if t.services == nil {
		t.services = map[string]standIn{}
	}
	// The test's own task waits for an action meanwhile, so its Lua is free.
	t.services[service] = func(r callout.Request) (response callout.Response, err error) {
		result, err := t.vm.Call(fn, t.request(r))
		if err == nil {
			if response, err = t.response(result); err != nil {
				err = fmt.Errorf("%s: what the stand-in returned: %w", where, err)
			}
		}
		if err != nil {
			t.standInFailure = cmp.Or(t.standInFailure, err)
			return response, errors.New("its stand-in failed")
		}
		return response, nil
	}
	return nil
}

func (t *test) request(r callout.Request) *lua.LTable {
	table := func(pairs map[string]string) *lua.LTable {
		f := fields{}
		for name, value := range pairs {
			f[name] = lua.LString(value)
		}
		return t.record(f)
	}
	json, _ := t.vm.Decode(r.Body) // nil if it is not JSON
	return t.record(fields{
		"method": lua.LString(r.Method), "path": lua.LString(r.Path), "query": table(r.Query), "headers": table(r.Headers),
		"body": lua.LString(r.Body), "json": json,
	})
}

func (t *test) response(result lua.LValue) (r callout.Response, err error) {
	r = callout.Response{Status: http.StatusOK, Headers: map[string]string{}}
	table, ok := result.(*lua.LTable)
	if result == lua.LNil {
		return r, nil
	} else if !ok {
		return r, fmt.Errorf("it must be nothing, or a table such as { status = 200, json = … }, not %s", show(result))
	}
	given := entries(table)
	for _, key := range given.keys() {
		value := given[key]
		status, isNumber := value.(lua.LNumber)
		headers, isTable := value.(*lua.LTable)
		switch name := key.String(); {
		case name == "status" && isNumber && status >= 200 && status < 600:
			r.Status = int(status)
		case name == "body" && value.Type() == lua.LTString:
			r.Body = value.String()
		case name == "headers" && isTable:
			headers.ForEach(func(name, value lua.LValue) { r.Headers[strings.ToLower(name.String())] = value.String() })
		case name == "json":
			r.Headers["content-type"] = cmp.Or(r.Headers["content-type"], "application/json")
			r.Body, err = t.vm.Encode(value, callout.MaxBody)
		default:
			return r, fmt.Errorf("it cannot have %s = %s; give a status from 200 to 599, headers, and body or json", keyText(key), show(value))
		}
	}
	return r, err
}
