package admin

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"runtime/pprof"
	"runtime/trace"
	"strconv"
	"time"
)

// maxRecording bounds a CPU profile or a trace, which slow the server a little.
const maxRecording = 300

// serveProfile has the routes of net/http/pprof, which is not imported: it adds
// them to http.DefaultServeMux, unguarded, in every program that embeds a server.
func serveProfile(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/octet-stream")
	name := r.PathValue("name")
	switch profile := pprof.Lookup(name); {
	case name == "profile":
		record(w, r, "30", pprof.StartCPUProfile, pprof.StopCPUProfile)
	case name == "trace":
		record(w, r, "1", trace.Start, trace.Stop)
	case profile != nil:
		debug, _ := strconv.Atoi(r.FormValue("debug")) // none is 0
		if debug > 0 {
			w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		}
		_ = profile.WriteTo(w, debug) // the caller may be gone
	default:
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		if name != "" {
			w.WriteHeader(http.StatusNotFound)
		}
		fmt.Fprintln(w, "/debug/pprof/profile?seconds=30\n/debug/pprof/trace?seconds=1")
		for _, p := range pprof.Profiles() {
			fmt.Fprintln(w, "/debug/pprof/"+p.Name())
		}
	}
}

func record(w http.ResponseWriter, r *http.Request, usual string, start func(io.Writer) error, stop func()) {
	seconds, err := strconv.ParseFloat(cmp.Or(r.FormValue("seconds"), usual), 64)
	if inRange := seconds > 0 && seconds <= maxRecording; err != nil || !inRange {
		refuse(w, badRequest("seconds must be above 0 and at most %d", maxRecording))
		return
	}
	if err := start(w); err != nil {
		refuse(w, &refusal{http.StatusConflict, "recording", err.Error() + ": wait for that recording to end"})
		return
	}
	defer stop()
	select {
	case <-time.After(time.Duration(seconds * float64(time.Second))):
	case <-r.Context().Done():
	}
}
