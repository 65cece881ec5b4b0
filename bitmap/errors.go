package bitmap

import (
	"errors"
	"fmt"

	"example.com/ashlar.git/internal/envelope"
)

var (
	// ErrCorrupt is wrapped by every error for damaged, truncated or foreign bytes.
	ErrCorrupt = envelope.ErrCorrupt

	// ErrOutOfRange is wrapped by every error for a value that the receiving set's
	// type cannot hold.
	ErrOutOfRange = errors.New("value out of range")

	// ErrRangeTooLarge is wrapped by the error for adding or flipping more than 2^32
	// values in one call.
	ErrRangeTooLarge = errors.New("range of more than 2^32 values")
)

// prefixed puts the package's name before err, unless that is nil.
func prefixed(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("bitmap: %w", err)
}

func checkOutput(inputs, outputs int) {
	if outputs < inputs {
		panic(fmt.Sprintf("bitmap: an output of length %d is too short for %d values", outputs, inputs))
	}
}
