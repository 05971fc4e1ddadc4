// Package internals reaches the parts of gopher-lua's tables and threads that it does
// not export, through structs of the same layout. It is the only user of unsafe
// here, and it owns no state.
package internals

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"unsafe"

	lua "github.com/yuin/gopher-lua"
)

type table struct {
	Metatable lua.LValue
	array     []lua.LValue
	dict      map[lua.LValue]lua.LValue
	strdict   map[string]lua.LValue
	keys      []lua.LValue
	k2i       map[lua.LValue]int
}

type state struct {
	G            *lua.Global
	Parent       *lua.LState
	Env          *lua.LTable
	Panic        func(*lua.LState)
	Dead         bool
	Options      lua.Options
	stop         int32
	reg          *registry
	stack        interface{ Sp() int }
	alloc        *struct{}
	currentFrame *Frame
	wrapped      bool
	uvcache      *upvalue
	hasErrorFunc bool
	mainLoop     func(*lua.LState, *Frame)
	ctx          context.Context
	ctxCancelFn  context.CancelFunc
}

//nolint:unused // CheckLayout compares every field
type registry struct {
	array   []lua.LValue
	top     int
	growBy  int
	maxSize int
	alloc   *struct{}
	handler interface{ registryOverflow() }
}

//nolint:unused // CheckLayout compares every field
type upvalue struct {
	next   *upvalue
	reg    *registry
	index  int
	value  lua.LValue
	closed bool
}

// Frame is one running function. It is valid until that function returns.
type Frame struct {
	Idx        int
	Fn         *lua.LFunction
	Parent     *Frame
	Pc         int
	Base       int
	LocalBase  int
	ReturnBase int
	NArgs      int
	NRet       int
	TailCall   int
}

func parts(t *lua.LTable) *table { return (*table)(unsafe.Pointer(t)) }

// Identity is the same for strings that begin at the same memory.
func Identity(s lua.LString) *byte { return unsafe.StringData(string(s)) }

// field opens an unexported field of the struct that p points to.
func field(p any, name string) reflect.Value {
	f := reflect.ValueOf(p).Elem().FieldByName(name)
	return reflect.NewAt(f.Type(), f.Addr().UnsafePointer()).Elem()
}

// IndexStrings fills the copy of p's string constants that the interpreter reads.
func IndexStrings(p *lua.FunctionProto) {
	names := make([]string, len(p.Constants))
	for i, c := range p.Constants {
		if s, ok := c.(lua.LString); ok {
			names[i] = string(s)
		}
	}
	field(p, "stringConstants").Set(reflect.ValueOf(names))
}

// CheckLayout fails if the gopher-lua in this build is laid out differently.
// Nothing else in the package may be used then.
func CheckLayout() error {
	thread := reflect.TypeFor[lua.LState]()
	target := func(name string) reflect.Type {
		if f, ok := thread.FieldByName(name); ok && f.Type.Kind() == reflect.Pointer {
			return f.Type.Elem()
		}
		return thread
	}
	for _, pair := range [][2]reflect.Type{
		{reflect.TypeFor[table](), reflect.TypeFor[lua.LTable]()},
		{reflect.TypeFor[state](), thread},
		{reflect.TypeFor[upvalue](), reflect.TypeFor[lua.Upvalue]()},
		{reflect.TypeFor[registry](), target("reg")},
		{reflect.TypeFor[Frame](), target("currentFrame")},
	} {
		if !sameLayout(pair[0], pair[1]) {
			return fmt.Errorf("this program's %v has an unknown layout", pair[1])
		}
	}
	if f, _ := reflect.TypeFor[lua.FunctionProto]().FieldByName("stringConstants"); f.Type != reflect.TypeFor[[]string]() {
		return errors.New("this program's lua.FunctionProto has an unknown layout")
	}
	if f, _ := thread.FieldByName("stack"); !f.Type.Implements(reflect.TypeFor[frameStack]()) {
		return errors.New("this program's lua.LState has an unknown call stack")
	}
	return nil
}

func sameLayout(a, b reflect.Type) bool {
	if b.Kind() != reflect.Struct || a.Size() != b.Size() || a.NumField() != b.NumField() {
		return false
	}
	for i := range a.NumField() {
		x, y := a.Field(i), b.Field(i)
		if x.Name != y.Name || x.Offset != y.Offset || x.Type.Kind() != y.Type.Kind() {
			return false
		}
	}
	return true
}
