// Package plain has the form in which a script's value passes from one zone to
// another. It holds no pointer and belongs to no Lua state, so it could as well
// be sent to another process.
package plain

// Value is a value with all the tables that it reaches. The zero value is nil.
type Value struct {
	Root   Item
	Tables []Table
}

// Kind tells what an Item is.
type Kind uint8

// The kinds. Null is json.null.
const (
	Nil Kind = iota
	Null
	False
	True
	Number
	String
	TableRef
)

// Item is a key or a value.
type Item struct {
	Kind   Kind
	Table  int32 // an index into Value.Tables, so that shared tables and cycles keep their shape
	Number float64
	String string
}

// Table is a table's keys and values, in order.
type Table struct {
	Entries [][2]Item
	Array   bool // it was marked with json.array
}
