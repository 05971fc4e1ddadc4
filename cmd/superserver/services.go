package main

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"slices"

	"github.com/superserver/superserver/cmd/superserver/internal/config"
	"github.com/superserver/superserver/cmd/superserver/internal/systemd"
	"github.com/superserver/superserver/manager"
)

// services returns those that the settings file names, if there is one.
func (r *settingsFile) services() []config.Service {
	if r.file == nil {
		return nil
	}
	return r.file.Services
}

// readServices reads the services' secrets.
func readServices(sections []config.Service) (map[string]manager.Service, error) {
	services := map[string]manager.Service{}
	for _, section := range sections {
		s := manager.Service{URL: section.URL, SecretURL: section.URLFile != "", Headers: map[string]string{}, Timeout: section.Timeout}
		var err error
		if s.SecretURL {
			s.URL, err = serviceSecret("url_file", section.URLFile)
		}
		for header, path := range section.HeaderFiles {
			if err == nil {
				s.Headers[header], err = serviceSecret("the file of the header "+header, path)
			}
		}
		if err != nil {
			return nil, fmt.Errorf("%s: the service %q: %w", section.Where, section.Name, err)
		}
		services[section.Name] = s
	}
	return services, nil
}

// serviceSecret leaves the name of a missing file out of its error, since that may be the secret itself, in the wrong place.
func serviceSecret(what, path string) (string, error) {
	secret, err := config.Secret(systemd.Credential(path))
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = fmt.Errorf("cannot read %s (%w): name a file that holds the secret, from the settings file's folder", what, failed.Err)
	}
	return secret, err
}

func printServices(sections []config.Service) {
	for _, s := range sections {
		fmt.Printf("\n[services.%q]  # %s\n", s.Name, s.Where)
		if s.URLFile != "" {
			fmt.Printf("url_file = %q\n", s.URLFile)
		} else if u, err := url.Parse(s.URL); err == nil {
			fmt.Printf("url = %q\n", u.Redacted())
		}
		for _, header := range slices.Sorted(maps.Keys(s.HeaderFiles)) {
			fmt.Printf("header_files.%q = %q\n", header, s.HeaderFiles[header])
		}
		if s.Timeout != 0 {
			fmt.Printf("timeout = %q\n", s.Timeout)
		}
	}
}
