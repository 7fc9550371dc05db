// Package support is the code that luagen copies into each generated package:
// it runs scripts, encodes their arguments and decodes their replies.
//
// It lands among the user's own declarations, so every unexported top-level name
// begins with "lua". It imports only the standard library and go-redis, and must
// build with go-redis v9.19.0 and Go 1.24.
package support
