package timeline

import "errors"

// The sentinels that package zipper exports and documents.
var (
	ErrDuplicateKey = errors.New("zipper: duplicate key")
	ErrConflict     = errors.New("zipper: conflicting facts")
	ErrMassDelete   = errors.New("zipper: mass delete")
	ErrPruned       = errors.New("zipper: history is pruned")
	ErrNoSnapshot   = errors.New("zipper: no such snapshot")
	ErrNotEmpty     = errors.New("zipper: table is not empty")
)
