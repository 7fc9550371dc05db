package templates

import (
	"embed"
	"path"
)

// The files of package support, less its tests and its package comment.
var (
	//go:embed support/client.go support/errors.go support/script.go support/call.go support/run.go support/load.go
	//go:embed support/encode.go support/reply.go support/decode.go support/decode_time.go support/decode_composite.go
	//go:embed support/batch.go support/coalesce.go support/fuse.go
	support embed.FS

	coreFiles = []string{
		"client.go", "errors.go", "script.go", "call.go", "run.go", "load.go",
		"encode.go", "decode.go", "decode_time.go", "decode_composite.go", "reply.go",
	}
	batchFiles = []string{"batch.go", "coalesce.go", "fuse.go"}
)

// CoreSupport returns the source files of the support code for single calls, in reading order.
func CoreSupport() []string { return readSupport(coreFiles) }

// BatchSupport returns the source files of Batch and Coalesce, in reading order.
func BatchSupport() []string { return readSupport(batchFiles) }

func readSupport(names []string) []string {
	sources := make([]string, len(names))
	for i, name := range names {
		data, err := support.ReadFile(path.Join("support", name))
		if err != nil {
			panic(err) // a file is listed but not embedded
		}
		sources[i] = string(data)
	}
	return sources
}
