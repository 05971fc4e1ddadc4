package logging

import (
	"bytes"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestFloodIsBoundedCountedAndHidesNothingElse(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var out bytes.Buffer
		log, flush := New(&out, Config{Format: JSON, Journal: true})
		for range 1000 {
			log.Warn("flood", "text", strings.Repeat("\x01", 10<<10))
			time.Sleep(time.Minute / 1000)
		}
		log.Error("fire")
		flush()
		text := out.String()
		if len(text) > burstBytes+62*bytesPerSecond {
			t.Errorf("a minute's flood wrote %d bytes", len(text))
		}
		if !strings.Contains(text, `"kind":"flood","dropped":`) || !strings.Contains(text, `"msg":"fire"`) || !strings.HasPrefix(text, "<4>{") || strings.Count(text, "\n<3>{") != 1 {
			t.Errorf("the count, the other message or the priority is missing from %.300s", text)
		}
	})
}
