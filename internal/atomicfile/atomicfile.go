// Package atomicfile writes files so that nobody ever sees half of one.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Write replaces the content of the file at path, or creates it. An existing
// file keeps its mode, and a symbolic link keeps pointing to it. If Write
// fails or the process is killed, the file is as it was.
func Write(path string, data []byte) error {
	if err := replace(path, data); err != nil {
		// The name of the temporary file would mean nothing to the user.
		if cause := errors.Unwrap(err); cause != nil {
			err = cause
		}
		return &fs.PathError{Op: "write", Path: path, Err: err}
	}
	return nil
}

func replace(path string, data []byte) error {
	old, err := os.Stat(path)
	if err == nil {
		path, err = filepath.EvalSymlinks(path)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}

	// Unlike os.CreateTemp, this leaves the mode of a new file to the umask.
	// The dot hides what a killed process leaves behind from the go command.
	temp := filepath.Join(filepath.Dir(path), "."+rand.Text()+".tmp")
	f, err := os.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	err = fill(f, data, old)
	if closeErr := f.Close(); err == nil {
		err = closeErr
	}
	if err == nil {
		err = os.Rename(temp, path)
	}
	if err != nil {
		os.Remove(temp)
	}
	return err
}

// fill writes data to f, which will replace old unless that is nil.
func fill(f *os.File, data []byte, old fs.FileInfo) error {
	if old == nil {
		_, err := f.Write(data)
		return err
	}
	if err := f.Chmod(old.Mode()); err != nil {
		return err
	}
	if _, err := f.Write(data); err != nil {
		return err
	}
	return f.Sync() // or a power cut could lose both the old content and the new
}
