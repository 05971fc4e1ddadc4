package config

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/superserver/superserver/internal/text/suggest"
)

// Service is a section [services.NAME]. Its paths are absolute.
type Service struct {
	Name, Where  string
	URL, URLFile string
	HeaderFiles  map[string]string // by header
	Timeout      time.Duration
}

// readServices reads the value of the key "services". lines has the place where each is first named.
func (f *File) readServices(value any, where string, lines map[string]string) error {
	sections, ok := value.(map[string]any)
	if !ok {
		return fmt.Errorf("%s: write each service as a section of its own, such as [services.discord]", where)
	}
	for _, name := range slices.Sorted(maps.Keys(sections)) {
		s := Service{Name: name, Where: where, HeaderFiles: map[string]string{}}
		if line, found := lines[name]; found {
			s.Where = line
		}
		if err := f.readService(&s, sections[name]); err != nil {
			return fmt.Errorf("%s: the service %q: %w", s.Where, name, err)
		}
		f.Services = append(f.Services, s)
	}
	return nil
}

func (f *File) readService(s *Service, section any) error {
	fields, ok := section.(map[string]any)
	if !ok {
		return fmt.Errorf("write it as a section, [services.%s], with url or url_file below", s.Name)
	}
	for _, typed := range slices.Sorted(maps.Keys(fields)) {
		var err error
		switch key, value := Key(typed), fields[typed]; key {
		case "url":
			s.URL, err = textOf(key, value)
		case "url_file":
			s.URLFile, err = textOf(key, value)
			s.URLFile = f.Path(s.URLFile)
		case "timeout":
			if s.Timeout, err = time.ParseDuration(fmt.Sprint(value)); err != nil || s.Timeout <= 0 {
				err = errors.New(`timeout needs a time with its unit, such as "5s"`)
			}
		case "header_files":
			err = f.readHeaderFiles(s, value)
		default:
			hint := suggest.Hint(key, []string{"url", "url_file", "header_files", "timeout"})
			if slices.Contains(f.known, key) {
				hint = "; move that line above the first section"
			} else if hint == "" {
				hint = "; a service has url or url_file, header_files and timeout"
			}
			err = fmt.Errorf("it has no setting %q%s", typed, hint)
		}
		if err != nil {
			return err
		}
	}
	if (s.URL == "") == (s.URLFile == "") {
		return errors.New("give url or url_file, and not both")
	}
	return nil
}

func (f *File) readHeaderFiles(s *Service, value any) error {
	files, ok := value.(map[string]any)
	if !ok {
		return errors.New(`write header_files = { Authorization = "secrets/FILE" }`)
	}
	for header, file := range files {
		path, err := textOf("the file of "+header, file)
		if err != nil {
			return err
		}
		s.HeaderFiles[header] = f.Path(path)
	}
	return nil
}

func textOf(key string, value any) (string, error) {
	if _, ok := value.(string); !ok {
		return "", fmt.Errorf("%s needs text in quotes", key)
	}
	s := Setting{Key: key}
	err := s.set(value)
	return s.Value, err
}
