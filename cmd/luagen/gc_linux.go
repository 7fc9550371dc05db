package main

import (
	"runtime"
	"syscall"
)

// preferHugePages asks for the next size bytes of the heap to come in huge pages.
// In a virtual machine, faults on small pages take a fifth of a check's time.
func preferHugePages(size int) {
	_ = syscall.Madvise(make([]byte, size), syscall.MADV_HUGEPAGE) // it is only advice
	runtime.GC()                                                   // which frees the bytes for use
}
