package store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	sqlite3 "modernc.org/sqlite/lib"

	"github.com/superserver/superserver/internal/pause"
)

const (
	// watchInterval is how soon an idle process notices that its files are gone.
	watchInterval = time.Second
	// rescuePause separates the tries at a rescue, each of which may write the whole database.
	rescuePause = 5 * time.Second
	// noteSuffix names the file that keeps a database shut until an operator has looked.
	noteSuffix = "-stopped"
)

// Watch returns nil when ctx ends, and at once for a database without files. If the files
// are gone, it saves what they held and returns an ErrFilesGone with advice. The
// process must not end by itself before that, since it may have the only copy of the data.
func (s *Store) Watch(ctx context.Context) error {
	for s.files != nil && pause.For(ctx, watchInterval) {
		if gone := s.checkFiles(); errors.Is(gone, ErrFilesGone) {
			if err := s.rescue(gone, rescuePause); err != nil {
				return err
			}
		}
	}
	return nil
}

// rescue saves the data, and returns gone with advice for the operator. If saving fails, it logs
// the cause and returns nil. It also returns nil, without trying, within rest of a failed try.
func (s *Store) rescue(gone error, rest time.Duration) error {
	f := s.files
	f.rescuing.Lock()
	defer f.rescuing.Unlock()
	if f.rescued != nil || time.Since(f.failed) < rest {
		return f.rescued
	}
	advice, err := s.saveAndShut(gone)
	if err != nil {
		f.failed = time.Now()
		s.log.Error("nothing more is accepted, and this process may have the only copy of the data: make the database's folder "+
			"writable, with room for a copy, before you stop it", "cause", gone, "error", err, "pid", os.Getpid())
		return nil
	}
	f.rescued = fmt.Errorf("%w. %s", gone, advice)
	return f.rescued
}

// saveAndShut copies the data from the files that are still open, and leaves the note.
func (s *Store) saveAndShut(gone error) (advice string, err error) {
	f := s.files
	note, stamp := f.name+noteSuffix, time.Now().UTC().Format("20060102-150405")
	if err := os.MkdirAll(filepath.Dir(note), 0o700); err != nil {
		return "", err
	}
	// The note comes first, even if empty: the copy takes long, and the process may be killed.
	if err := createPrivate(note); err != nil && !errors.Is(err, fs.ErrExist) {
		return "", err
	}
	// SQLite would apply our log to any database that is put beside it.
	if log := s.path + "-wal"; f.is(log, inPlace) && !f.is(f.name, inPlace) {
		if err := os.Rename(log, log+"-old-"+stamp); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return "", err
		}
	}
	saved := f.name + "-rescued-" + stamp
	way := "Every confirmed event is saved in " + saved + ": restore that file or a backup"
	switch err := writeCopy(context.Background(), s.anchor, saved); {
	case f.is(f.name, overwritten) || isSQLite(err, sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
		_ = os.Remove(saved) // it would be a mix of two databases
		way = "Its data could not be saved: restore a backup"
	case err != nil && !errors.Is(err, fs.ErrExist): // another process of the cluster may have been first
		return "", err
	}
	advice = fmt.Sprintf("%s, by putting it in place of %s and deleting any -wal and -shm file of that name. Then delete %s and start again",
		way, s.path, note)
	return advice, os.WriteFile(note, fmt.Appendf(nil, "%v. %s\n", gone, advice), 0o600)
}

// checkNote refuses a database beside which a rescue has left its note.
func checkNote(name string) error {
	text, err := os.ReadFile(name + noteSuffix)
	switch {
	case err != nil:
		return nil //nolint:nilerr // whatever is wrong with the folder, opening the database will name it
	case len(text) == 0:
		return fmt.Errorf("%w. Stop that process, restore a backup or its rescued copy, and delete %s", ErrFilesGone, name+noteSuffix)
	}
	return fmt.Errorf("the database stays shut, because %s", bytes.TrimSpace(text))
}
