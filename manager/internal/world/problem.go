package world

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
)

// Problem is one thing wrong with a world. File is empty if no file is to blame.
type Problem struct {
	File    string
	Line    int
	Message string
}

func (p Problem) Error() string {
	if p.File == "" {
		return p.Message
	}
	return fmt.Sprintf("%s:%d: %s", p.File, p.Line, p.Message)
}

// In returns the problem with the world's folder before its file.
func (p Problem) In(dir string) Problem {
	if p.File != "" {
		p.File = filepath.Join(dir, filepath.FromSlash(p.File))
	}
	return p
}

var located = regexp.MustCompile(`(?is)^([^:]*\.(?:lua|lua\.txt|tmx|tmj|tsx|tsj|tx|tj|tiled-project|json|csv|sql))(?:(?::|: line )(\d+))?: (.*)$`)

// Problems takes apart an error from loading or starting a world.
func Problems(err error) (all []Problem) {
	if err == nil {
		return nil
	}
	if joined := Joined(err); joined != nil {
		for _, part := range joined {
			all = append(all, Problems(part)...)
		}
		return all
	}
	parts := located.FindStringSubmatch(err.Error())
	if parts == nil {
		return []Problem{{Message: err.Error()}}
	}
	line, _ := strconv.Atoi(parts[2]) // none is 0
	return []Problem{{parts[1], max(line, 1), parts[3]}}
}

// Joined returns the parts of an error that errors.Join made, and otherwise nil. An error from fmt.Errorf with
// two %w unwraps in the same way, but has text of its own that splitting would lose.
func Joined(err error) []error {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		if parts := joined.Unwrap(); errors.Join(parts...).Error() == err.Error() {
			return parts
		}
	}
	return nil
}
