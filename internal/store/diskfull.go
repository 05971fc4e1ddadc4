package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	sqlite3 "modernc.org/sqlite/lib"
)

// roomToStart is more than a new SQLite database and its side files take, in bytes.
const roomToStart = 1 << 20

// NameFullDisk returns a plain error in place of one that a lack of room caused,
// in the database or in any other file. Other errors are returned as they are. The
// Store may be nil, but not closed: closing frees the room that the side files took.
func (s *Store) NameFullDisk(err error) error {
	cause := err
	if s != nil && s.path != "" && isSQLite(err, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN) {
		cause = tryWriting(filepath.Dir(s.path)) // SQLite does not pass on what the system told it
	}
	failed, ok := errors.AsType[*fs.PathError](cause)
	switch {
	case ok && (errors.Is(failed, syscall.ENOSPC) || errors.Is(failed, syscall.EDQUOT)):
		return fmt.Errorf("the disk that holds %s is full (%w): free some space there, or choose a folder on another disk",
			filepath.Dir(failed.Path), failed.Err)
	case ok && errors.Is(failed, syscall.EFBIG):
		return fmt.Errorf("files in %s may not grow (%w): raise the limit, which is `ulimit -f` or a service's LimitFSIZE",
			filepath.Dir(failed.Path), failed.Err)
	}
	return err
}

func tryWriting(dir string) error {
	file, err := os.CreateTemp(dir, ".new-*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(make([]byte, roomToStart))
	return errors.Join(err, file.Close())
}
