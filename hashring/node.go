package hashring

import (
	"errors"
	"fmt"
)

// The limits of a ring.
const (
	MaxNodes  = 1<<16 - 1
	MaxPoints = 1 << 24 // of all nodes together; also the most arcs
)

// The errors that making or changing a ring can wrap.
var (
	ErrInvalidConfig = errors.New("hashring: invalid config")
	ErrInvalidNode   = errors.New("hashring: invalid node")
	ErrTooLarge      = errors.New("hashring: ring too large")
)

// A Node is a member of a ring.
type Node[V any] struct {
	Name   string // its identity, and all that is hashed
	Value  V      // what lookups return: a client, an address
	Weight int    // 0 means 1; to drain a node, use SetDown
	Zone   string // replicas spread over zones first; the empty Zone is one zone
}

// Names returns a node for each name, whose Value is the name.
func Names(names ...string) []Node[string] {
	nodes := make([]Node[string], len(names))
	for i, name := range names {
		nodes[i] = Node[string]{Name: name, Value: name}
	}
	return nodes
}

// checkNodes validates the nodes given in one call.
func checkNodes[V any](nodes []Node[V]) error {
	if err := checkCount(len(nodes)); err != nil {
		return err
	}
	seen := make(map[string]bool, len(nodes))
	for i, node := range nodes {
		switch {
		case node.Name == "":
			return fmt.Errorf("%w: the Name at index %d is empty", ErrInvalidNode, i)
		case node.Weight < 0:
			return fmt.Errorf("%w: the Weight of %q is %d, which is negative", ErrInvalidNode, node.Name, node.Weight)
		case seen[node.Name]:
			return fmt.Errorf("%w: the Name %q is given twice", ErrInvalidNode, node.Name)
		}
		seen[node.Name] = true
	}
	return nil
}

func checkCount(nodes int) error {
	if nodes > MaxNodes {
		return fmt.Errorf("%w: %d nodes, and the most is %d", ErrTooLarge, nodes, MaxNodes)
	}
	return nil
}
