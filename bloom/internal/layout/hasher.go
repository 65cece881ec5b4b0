package layout

import (
	"fmt"

	"example.com/ashlar.git/hashing"
	"example.com/ashlar.git/internal/envelope"
)

// Resolve returns h, or the built-in hasher that a zero one stands for, so that a
// key type with no hash is an error in a constructor and not a panic later.
func Resolve[K any](h hashing.Hasher[K]) (hashing.Hasher[K], error) {
	if h.WithSeed(0) != (hashing.Hasher[K]{}) {
		return h, nil
	}
	builtin, err := hashing.New[K]()
	return builtin.WithSeed(h.Seed()), err
}

// EncodeHasher writes the identity of a hasher.
func EncodeHasher(e *envelope.Encoder, id hashing.ID) {
	e.Uint8(uint8(Count(id.Custom)))
	e.Text(id.Name)
	e.Uint64(id.Seed)
}

// DecodeHasher reads the identity of a hasher and returns that hasher. A receiver
// that was built must have it already; a zero one takes on a built-in hasher.
func DecodeHasher[K any](d *envelope.Decoder, own hashing.Hasher[K], built bool) (hashing.Hasher[K], error) {
	custom, err := decodeBool(d, "custom hasher")
	if err != nil {
		return own, err
	}
	stored := hashing.ID{Custom: custom, Name: d.Text(), Seed: d.Uint64()}
	if !built {
		if custom {
			return own, fmt.Errorf("%w: the stored filter uses %v; load it into a filter built with that hasher", ErrIncompatible, stored)
		}
		if own, err = hashing.New[K](); err != nil {
			return own, fmt.Errorf("%w: the stored filter uses %v: %w", ErrIncompatible, stored, err)
		}
		own = own.WithSeed(stored.Seed)
	}
	if own.ID() != stored {
		return own, fmt.Errorf("%w: the stored filter uses %v, and this one %v", ErrIncompatible, stored, own.ID())
	}
	return own, nil
}
