package ring

import (
	"errors"
	"fmt"
)

var (
	// ErrFull means that there was no room, in a call that does not wait for any.
	ErrFull = errors.New("ring: full")
	// ErrEmpty means that there was no item, in a call that does not wait for one.
	ErrEmpty = errors.New("ring: empty")
	// ErrClosed is the error of a push to a closed queue, and of a pop from one that
	// is closed and drained. It outranks ErrFull and ErrEmpty.
	ErrClosed = errors.New("ring: closed")
)

// Panic values put off their formatting, which would keep the checks from being inlined.
type (
	indexError struct{ index, length int }
	rangeError struct{ from, to, length int }
	countError int
)

func (e indexError) Error() string {
	return fmt.Sprintf("ring: index %d out of range with length %d", e.index, e.length)
}

func (e rangeError) Error() string {
	return fmt.Sprintf("ring: range [%d:%d] out of bounds with length %d", e.from, e.to, e.length)
}

func (e countError) Error() string { return fmt.Sprintf("ring: negative count %d", int(e)) }

func checkCount(n int) {
	if n < 0 {
		panic(countError(n))
	}
}
