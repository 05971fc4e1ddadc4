package store

import (
	"errors"
	"fmt"
)

// Limits in bytes. They are the widths of the schema's columns, except
// MaxValue, which keeps any one row far below MySQL's packet limit.
const (
	MaxKey      = 128
	MaxValue    = 256 << 10 // also of a post's data
	MaxZoneName = 64
	MaxTopic    = 128
)

var (
	// ErrNotFound means that no such character exists.
	ErrNotFound = errors.New("not found")
	// ErrHeld means that another live server holds the database's lease or, for Copy, has the source open.
	ErrHeld = errors.New("another server is using this database")
	// ErrRefused marks an error as final: trying again cannot help.
	ErrRefused = errors.New("refused")
	// ErrLeaseLost means that another server has taken over. It is an ErrRefused.
	ErrLeaseLost = fmt.Errorf("%w: this server no longer holds the database's lease", ErrRefused)
)

// Zone is a zone's stored state. Values are opaque to the store.
type Zone struct {
	Name          string
	Epoch, Commit uint64
	Values        map[string]string
	Kept          string // the owner of Values, for an instance whose values outlast it
	Stage         Stage  // an instance's
}

// Location is where a character stands. Zone is empty if it was never placed.
type Location struct {
	Zone            string
	X, Y, Z, Facing float64
}

// Character is a character's stored state.
type Character struct {
	ID         uint64
	Account    uint64
	Deleted    bool // it may not enter the world again; once it is erased, only ID is set too
	Name, Role string
	Epoch      uint64
	Location   Location
	Values     map[string]string
	Return     Location // where it entered an instance from; zero outside one
}

// Commit is one transaction of a zone. Number is one more than the last.
type Commit struct {
	Zone          string
	Epoch, Number uint64
	Values        map[string]string // an empty value deletes its key
	Characters    []CharacterChange
	Posts         []Post   // new ones, with ID unset
	Delivered     []uint64 // ids of posts to delete
	Objects       []Object
	Jobs          []Job // new ones, with ID unset
	JobRuns       []JobRun
	Receipts      []Receipt
	Edits         []Edit     // records of the changes in this commit that operators made
	Instances     []Instance // the instances that the characters travel to, which may be stored already
	Kept          string     // as in the Zone
	Stage         Stage      // the one that this instance reaches; Running changes nothing
}

// CharacterChange is one character's part in a Commit.
type CharacterChange struct {
	ID, Epoch uint64
	Location  Location          // left as stored if its Zone is empty
	Values    map[string]string // an empty value deletes its key
	Return    *Location         // left as stored if nil
}

// Post is a message that waits for a character, who need not exist. One to a
// deleted character is dropped. Ids are never reused, and posts become visible
// in the order of their ids.
type Post struct {
	ID, To      uint64
	Topic, Data string
	// Chain is the post's place in a chain of messages that caused each other. It is stored so
	// that a login cannot restart a chain that hit its limit. It is opaque here, and fits 31 bits.
	Chain int
}

func refusef(format string, args ...any) error {
	return fmt.Errorf("%w: %w", ErrRefused, fmt.Errorf(format, args...))
}
