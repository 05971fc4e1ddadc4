package main

import (
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"github.com/superserver/superserver/cmd/superserver/internal/config"
)

// origins says, by key, where each setting that is no default came from.
type origins map[string]string

// settingsFile fills in what neither a flag nor a variable has set.
type settingsFile struct {
	origins origins
	file    *config.File
	err     error // kept apart from kong's errors, which are misuse
}

func (*settingsFile) Validate(*kong.Application) error { return nil }

func (r *settingsFile) Resolve(ctx *kong.Context, _ *kong.Path, flag *kong.Flag) (any, error) {
	if r.file == nil {
		r.file = &config.File{}
		r.err = r.load(ctx)
	}
	key := config.Key(flag.Name)
	s, found := r.file.Find(key)
	if !found || r.origins[key] != "" {
		return nil, nil
	}
	r.origins[key] = s.Where
	if key == "database" {
		return r.file.Database(s.Value), nil
	}
	if slices.ContainsFunc(settingFlags(ctx), func(f *kong.Flag) bool { return f.Name == flag.Name && f.Tag.Has("path") }) {
		return r.file.Path(s.Value), nil
	}
	return s.Value, nil
}

func (r *settingsFile) load(ctx *kong.Context) error {
	path := ""
	for _, flag := range ctx.Flags() {
		given := slices.ContainsFunc(ctx.Path, func(p *kong.Path) bool { return p.Flag == flag })
		variable := slices.IndexFunc(flag.Envs, func(name string) bool { _, set := os.LookupEnv(name); return set })
		if given {
			r.origins[config.Key(flag.Name)] = "--" + flag.Name
		} else if variable >= 0 {
			r.origins[config.Key(flag.Name)] = flag.Envs[variable]
		}
		if flag.Name == "config" {
			path, _ = ctx.FlagValue(flag).(string)
		}
	}
	// Other commands have flags of the same names that mean something else.
	command, _, _ := strings.Cut(ctx.Command(), " ")
	if !slices.Contains([]string{"serve", "gateway", "manager", "config", "account", "admin", "backup", "migrate"}, command) {
		if r.origins["config"] == "--config" {
			return misuse(command + " reads no settings file: leave out --config")
		}
		return nil
	}
	if path == "" {
		return nil
	}
	file, err := loadSettings(path, settingFlags(ctx))
	if err != nil {
		return err
	}
	if r.origins["database"] != "" || r.origins["database_file"] != "" { // the file's password is not for a database that is named elsewhere
		file.Settings = slices.DeleteFunc(file.Settings, func(s config.Setting) bool { return strings.HasPrefix(s.Key, "database") })
	}
	if r.origins["nats"] != "" {
		file.Settings = slices.DeleteFunc(file.Settings, func(s config.Setting) bool { return s.Key == "nats_password_file" })
	}
	r.file = file
	return nil
}

// loadSettings checks every line, also those that this command has no use for.
func loadSettings(path string, flags []*kong.Flag) (*config.File, error) {
	var keys []string
	for _, flag := range flags {
		keys = append(keys, config.Key(flag.Name))
	}
	file, err := config.Load(path, keys)
	if err != nil {
		return nil, err
	}
	for _, s := range file.Settings {
		flag := flags[slices.Index(keys, s.Key)]
		if s.List && flag.Target.Kind() != reflect.Slice {
			return nil, fmt.Errorf("%s: %s takes one value: remove the brackets", s.Where, s.Key)
		}
		scan := kong.ScanFromTokens(kong.Token{Type: kong.FlagValueToken, Value: s.Value})
		if err := flag.Mapper.Decode(&kong.DecodeContext{Value: flag.Value, Scan: scan}, reflect.New(flag.Target.Type()).Elem()); err != nil {
			if _, isDuration := flag.Target.Interface().(time.Duration); isDuration {
				return nil, fmt.Errorf(`%s: %s needs a time with its unit, such as "30s" or "2m"`, s.Where, s.Key)
			}
			return nil, fmt.Errorf("%s: %s: %w", s.Where, s.Key, err)
		}
	}
	return file, nil
}

func settingFlags(ctx *kong.Context) []*kong.Flag {
	commands := ctx.Model.Children
	return commands[slices.IndexFunc(commands, func(n *kong.Node) bool { return n.Name == "config" })].Flags
}
