version: "2"

run:
  allow-parallel-runners: true

linters:
  default: standard
  enable:
    - errorlint
    - gocritic
    - misspell
    - modernize
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usetesting
  settings:
    staticcheck:
      checks: [all]
  exclusions:
    # Generated code is the product, so it is linted like the rest.
    generated: disable
    presets: [std-error-handling]
    rules:
      # Generated code builds with the oldest Go that go-redis v9.19 supports.
      - path: ^(templates/support|examples/gen)/
        linters: [modernize]
        text: errorsastype|waitgroup

formatters:
  enable: [gofmt]
  exclusions:
    generated: disable

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
