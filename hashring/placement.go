package hashring

import (
	"cmp"
	"fmt"
	"strings"
)

// Config holds a ring's options. Processes that share keys need the same one.
type Config struct {
	Placement Placement // default Balanced(1 << 18)
	HashTags  bool      // hash only what is between the first { and the next }, unless empty, as Redis Cluster does
}

// A Placement is a rule that maps keys to nodes. Each gives the same answers on
// every platform and in every release. The zero Placement is Balanced(1 << 18).
type Placement struct {
	scheme scheme
	size   int     // arcs, or points to a unit of weight
	hash   KeyHash // twemproxy's
}

type scheme uint8

// The library's own schemes come first.
const (
	unset scheme = iota
	balanced
	virtualNodes
	nginx
	libmemcached
	twemproxy
)

// Balanced cuts the ring into equal arcs and gives each to a node by weighted
// rendezvous hashing. arcs is a power of two up to [MaxPoints]; each costs two
// bytes. With about 1,750 or more to a node, the fullest node typically stays within
// 1.05 of the mean: 1 << 18 serves 150 nodes, and 1 << 21 serves 1,000. The number of
// arcs is part of the placement, so changing it moves nearly every key.
func Balanced(arcs int) Placement { return Placement{scheme: balanced, size: arcs} }

// VirtualNodes is the classic ring: each node has perWeight points on a circle for
// each unit of its weight, and a key goes to the first point at or after its hash.
func VirtualNodes(perWeight int) Placement { return Placement{scheme: virtualNodes, size: perWeight} }

// Nginx matches nginx's "hash … consistent". Name and list the nodes as the
// upstream block does its servers.
func Nginx() Placement { return Placement{scheme: nginx, size: 160} }

// Libmemcached matches libmemcached's weighted ketama. Name the nodes "host:port",
// and list them in its order. As there, a change can move keys between old nodes.
func Libmemcached() Placement { return Placement{scheme: libmemcached} }

// Twemproxy matches twemproxy's ketama distribution with the given key hash. Name
// each node by its alias, or "host:port" if it has none. As there, a change can move
// keys between old nodes.
func Twemproxy(hash KeyHash) Placement { return Placement{scheme: twemproxy, hash: hash} }

// String spells the call that makes p.
func (p Placement) String() string {
	switch p = p.orDefault(); p.scheme {
	case balanced:
		return fmt.Sprintf("Balanced(%d)", p.size)
	case virtualNodes:
		return fmt.Sprintf("VirtualNodes(%d)", p.size)
	case nginx:
		return "Nginx()"
	case libmemcached:
		return "Libmemcached()"
	default:
		return fmt.Sprintf("Twemproxy(%v)", p.hash)
	}
}

func (p Placement) orDefault() Placement {
	if p.scheme == unset {
		return Balanced(1 << 18)
	}
	return p
}

func (p Placement) check() error {
	var want string
	switch inRange := p.size >= 1 && p.size <= MaxPoints; {
	case p.scheme == balanced && (!inRange || p.size&(p.size-1) != 0):
		want = "arcs must be a power of two from 1 to 2^24"
	case p.scheme == virtualNodes && !inRange:
		want = "perWeight must be from 1 to 2^24"
	case p.scheme == twemproxy && p.hash != MD5 && p.hash != FNV1a64:
		want = "hash must be MD5 or FNV1a64"
	default:
		return nil
	}
	return fmt.Errorf("%w: Placement is %v, but %s", ErrInvalidConfig, p, want)
}

// checkWeight refuses a total weight that would take too many points. Only two
// schemes can, since the others divide a fixed number among the nodes.
func (p Placement) checkWeight(total float64) error {
	if points := total * float64(p.size); points > MaxPoints && (p.scheme == virtualNodes || p.scheme == nginx) {
		return fmt.Errorf("%w: a total Weight of %.0f takes %.0f points under %v, and the most is %d",
			ErrTooLarge, total, points, p, MaxPoints)
	}
	return nil
}

// precedence compares two names by which wins a tie. 0 leaves it to the listed order.
func (p Placement) precedence(a, b string) int {
	switch p.scheme {
	case nginx, libmemcached:
		return 0
	case twemproxy:
		x, y := ketamaName(a), ketamaName(b)
		return cmp.Or(cmp.Compare(len(x), len(y)), strings.Compare(x, y), strings.Compare(a, b))
	default:
		return strings.Compare(a, b)
	}
}
