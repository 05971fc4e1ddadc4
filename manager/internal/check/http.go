package check

import (
	"net/http"
	"slices"
	"strings"

	"github.com/yuin/gopher-lua/ast"

	"github.com/superserver/superserver/manager/internal/callout"
	"github.com/superserver/superserver/manager/internal/script"
)

// checkRequest checks what is written out in a call of http.request. The services' names are the operator's, and not known here.
func (f *file) checkRequest(call *ast.FuncCallExpr) {
	options := argument(call, 1)
	f.checkKeys(options, "http.request", "option", script.RequestFields())
	if service, _ := literal(argument(call, 0)); strings.Contains(service, "://") {
		f.report(f.at(call, "http.request takes a service's name and not a URL; the operator's settings name each service, as [services.NAME]"))
	}
	if method := methodOf(call); method != "" && !slices.Contains(callout.Methods(), method) {
		f.report(f.at(call, "http.request has no method %q%s", method, choices(method, "methods", callout.Methods())))
	}
	if path, ok := literal(fieldOf(options, "path")); ok {
		if err := callout.CheckPath(path); err != nil {
			f.report(f.at(call, "%v", err))
		}
	}
}

// methodOf returns the method of a call of http.request, or "" if it is not plain to see.
func methodOf(call *ast.FuncCallExpr) string {
	options := argument(call, 1)
	if given := fieldOf(options, "method"); given != nil {
		method, _ := literal(given)
		return strings.ToUpper(method)
	}
	if fieldOf(options, "json") != nil || fieldOf(options, "body") != nil {
		return http.MethodPost
	}
	return ""
}

// writesOutside reports whether a call is plainly a request that a waiting event may not make.
func writesOutside(name string, call *ast.FuncCallExpr) bool {
	return name == "http.request" && methodOf(call) != "" && methodOf(call) != http.MethodGet
}
