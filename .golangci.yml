version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - errorlint
    - forbidigo
    - misspell
    - nolintlint
    - rowserrcheck
    - unconvert
    - usestdlibvars
  settings:
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^lua\.(LTable|LState)\.RawGet$
          pkg: ^github\.com/yuin/gopher-lua$
          msg: it misses the whole-number keys that luavm keeps outside the list; use RawGetString, Next or ForEach
        - pattern: ^lua\.LState\.(PCall|Resume)$
          pkg: ^github\.com/yuin/gopher-lua$
          msg: it escapes luavm's budget and catches its aborts; use VM.Call or a luavm.Task
  exclusions:
    rules:
      - path: ^manager/internal/luavm/
        linters:
          - forbidigo
    presets:
      - std-error-handling
formatters:
  enable:
    - gofmt
