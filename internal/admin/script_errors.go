package admin

import (
	"net/http"
	"time"

	"github.com/superserver/superserver/internal/oversee"
)

type scriptError struct {
	Where     string    `json:"where"`
	Zone      string    `json:"zone"`
	In        string    `json:"in"`
	Message   string    `json:"message"`
	Traceback string    `json:"traceback"`
	At        time.Time `json:"at"`
	Count     uint64    `json:"count"`
	Age       float64   `json:"age_seconds"` // for a reader whose clock differs
}

func scriptErrors(world oversee.World, _ *http.Request) (map[string][]scriptError, error) {
	list := []scriptError{}
	for _, e := range world.ScriptErrors() {
		list = append(list, scriptError{e.Where, e.Zone, e.In, e.Message, e.Traceback, e.At, e.Count, time.Since(e.At).Seconds()})
	}
	return map[string][]scriptError{"errors": list}, nil
}
