package hashring

import (
	"errors"
	"net"
	"strings"
)

// ErrNoNodes is the error of [Selector.PickServer] when no node is up.
var ErrNoNodes = errors.New("hashring: no node is up")

// A Selector is a gomemcache ServerSelector that follows the changes of a ring. It is safe
// for concurrent use.
//
//	client := memcache.NewFromSelector(hashring.Selector{Ring: ring})
//
// gomemcache uses the addresses as map keys, so they must be comparable, as those from
// [Servers] and pointers such as *net.TCPAddr are.
type Selector struct {
	Ring *Ring[net.Addr]
}

// PickServer returns the address for key, or [ErrNoNodes].
func (s Selector) PickServer(key string) (net.Addr, error) {
	if addr, ok := s.Ring.Get(key); ok {
		return addr, nil
	}
	return nil, ErrNoNodes
}

// Each calls visit with the address of every node that is up, and stops at the first error.
func (s Selector) Each(visit func(net.Addr) error) error {
	now := s.Ring.snapshot()
	for i, node := range now.nodes {
		if now.down[i] {
			continue
		}
		if err := visit(node.Value); err != nil {
			return err
		}
	}
	return nil
}

// Servers returns a node for each address, named by it. An address is "host:port", or the
// path of a Unix socket if it has a slash. Hosts are resolved at each dial, not here.
func Servers(addrs ...string) []Node[net.Addr] {
	nodes := make([]Node[net.Addr], len(addrs))
	for i, addr := range addrs {
		nodes[i] = Node[net.Addr]{Name: addr, Value: serverAddr(addr)}
	}
	return nodes
}

type serverAddr string

func (a serverAddr) String() string { return string(a) }

func (a serverAddr) Network() string {
	if strings.Contains(string(a), "/") {
		return "unix"
	}
	return "tcp"
}
