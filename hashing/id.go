package hashing

import "fmt"

// An ID identifies a hash function. Structures store it, and combine only with
// structures and stored bytes that have the same one.
type ID struct {
	Name   string
	Seed   uint64
	Custom bool // made by [Funnel] or [Func], and so not to be rebuilt from its name
}

// ID returns the identity of h.
func (h Hasher[K]) ID() ID {
	return ID{Name: h.Name(), Seed: h.seed, Custom: h.kind == kindCustom}
}

// String describes the hasher for an error message.
func (id ID) String() string {
	text := fmt.Sprintf("hasher %q", id.Name)
	if id.Custom {
		text = "custom " + text
	}
	if id.Seed != 0 {
		text += fmt.Sprintf(" with seed %d", id.Seed)
	}
	return text
}
