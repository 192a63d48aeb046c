version: "2"
run:
  tests: true
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - errorlint
    - gocritic
    - misspell
    - revive
    - unconvert
    - usetesting
    - wastedassign
  exclusions:
    presets: [common-false-positives]
    rules:
      # io.EOF is never wrapped, by the contract of io.Reader.
      - linters: [errorlint]
        source: "io\\.EOF"
  settings:
    misspell:
      ignore-rules: [misspelt, proprety] # tests misspell on purpose
    gocritic:
      disabled-checks: [mapKey] # and pad values with blanks
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/howdah-mr/howdah]
