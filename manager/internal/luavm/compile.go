package luavm

import (
	"errors"
	"strings"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
	"github.com/yuin/gopher-lua/parse"

	"github.com/superserver/superserver/manager/internal/luavm/codegen"
)

// Chunk is a compiled file. It is immutable, so VMs may share it.
type Chunk struct {
	codegen.Names
	// Warnings are about text that compiles, but hardly means what its author did.
	Warnings []*Error

	proto *lua.FunctionProto
}

// Parse returns the syntax tree of a file, which textfile decodes. The error is an
// *Error. A few mistakes, such as a stray break, are found only by Compile.
func Parse(name string, source []byte) ([]ast.Stmt, error) {
	return parseNoting(name, source, &oddEscapes{})
}

func parseNoting(name string, source []byte, odd *oddEscapes) ([]ast.Stmt, error) {
	text, problem := readSource(source, odd)
	if problem == nil {
		tree, err := parse.Parse(strings.NewReader(text), name)
		if err == nil {
			return tree, nil
		}
		problem = explainSyntax(text, err)
	}
	problem.File, problem.Message = name, oneLine(problem.Message)
	return nil, problem
}

// Compile compiles a file as Parse reads it. The error is an *Error.
func Compile(name string, source []byte) (*Chunk, error) {
	var odd oddEscapes
	tree, err := parseNoting(name, source, &odd)
	if err != nil {
		return nil, err
	}
	proto, names, err := codegen.Generate(name, tree, operators())
	if e, ok := errors.AsType[*codegen.Error](err); ok {
		return nil, &Error{File: name, Line: e.Line, Message: e.Message}
	}
	for _, warning := range odd.warnings {
		warning.File = name
	}
	return &Chunk{names, odd.warnings, proto}, err
}
