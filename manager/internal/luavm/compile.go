package luavm

import (
	"bytes"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
	"github.com/yuin/gopher-lua/parse"
)

// Chunk is a compiled file. It is immutable, so VMs may share it.
type Chunk struct{ proto *lua.FunctionProto }

// Parse returns the syntax tree of a file. The error is an *Error.
func Parse(name string, source []byte) ([]ast.Stmt, error) {
	tree, err := parse.Parse(bytes.NewReader(bytes.TrimPrefix(source, []byte("\xef\xbb\xbf"))), name)
	if e, ok := err.(*parse.Error); ok {
		return nil, &Error{File: name, Line: e.Pos.Line, Message: e.Message}
	}
	return tree, err
}

// Compile compiles a file. The error is an *Error.
func Compile(name string, source []byte) (*Chunk, error) {
	tree, err := Parse(name, source)
	if err != nil {
		return nil, err
	}
	proto, err := lua.Compile(tree, name)
	if err != nil {
		return nil, &Error{File: name, Message: err.Error()}
	}
	return &Chunk{proto}, nil
}
