package hashing

import (
	"errors"
	"fmt"
	"reflect"
	"unsafe"

	"github.com/cespare/xxhash/v2"

	"example.com/ashlar.git/internal/simd"
)

// ErrUnsupportedKey is wrapped by the error that [New] gives for a type it cannot hash.
var ErrUnsupportedKey = errors.New("hashing: unsupported key type")

// A Hasher maps keys to stable 64-bit hashes. It is small, passed by value, and
// safe for concurrent use. The zero Hasher hashes as the one from [New] does,
// more slowly, and panics where New would fail.
type Hasher[K any] struct {
	custom *custom[K] // set for kindCustom alone
	seed   uint64
	kind   kind
}

// custom is a user's hash. One of feed and sum is set.
type custom[K any] struct {
	name string
	feed func(State, K) State
	sum  func(K) uint64
}

// New returns the hasher for strings, byte slices, byte arrays, integers, and
// named types of these. A string, its bytes and a byte array hash alike, and so
// do integers of one value, whatever their types. Other types need [Funnel].
func New[K any]() (Hasher[K], error) {
	t := reflect.TypeFor[K]()
	k, ok := kindOf(t)
	if !ok {
		return Hasher[K]{}, fmt.Errorf("%w %v: describe its fields with hashing.Funnel", ErrUnsupportedKey, t)
	}
	return Hasher[K]{kind: k}, nil
}

// Funnel returns a hasher that passes each key to feed, which gives the fields
// that identify the key to the state and returns the result. Stored structures
// record the name, so change it whenever feed changes.
func Funnel[K any](name string, feed func(State, K) State) Hasher[K] {
	return Hasher[K]{kind: kindCustom, custom: &custom[K]{name: name, feed: feed}}
}

// Func returns a hasher that calls sum and mixes the result, so that a weak
// hash, even the identity, still spreads. Stored structures record the name, so
// change it whenever sum changes.
func Func[K any](name string, sum func(K) uint64) Hasher[K] {
	return Hasher[K]{kind: kindCustom, custom: &custom[K]{name: name, sum: sum}}
}

// WithSeed returns h with its seed replaced; 0 is no seed. The seed is mixed in
// after the key is hashed, so keys with equal hashes have them under every seed.
func (h Hasher[K]) WithSeed(seed uint64) Hasher[K] {
	h.seed = seed
	return h
}

// Seed returns the seed, or 0 if there is none.
func (h Hasher[K]) Seed() uint64 { return h.seed }

// Name returns the name given to [Funnel] or [Func]; otherwise "xxh64" for text
// and bytes, and "splitmix64" for integers.
func (h Hasher[K]) Name() string {
	switch h.resolved().kind {
	case kindCustom:
		return h.custom.name
	case kindSigned, kindUnsigned:
		return "splitmix64"
	default:
		return "xxh64"
	}
}

// Sum returns the hash of key. It allocates nothing, but since a custom hasher
// may keep what it is given, the compiler keeps a key's bytes off the stack:
// reuse one buffer for []byte keys, or call [Bytes].
func (h Hasher[K]) Sum(key K) uint64 {
	// The size is a constant in each instantiation, which rules out one of the first two cases.
	var sum uint64
	switch size := unsafe.Sizeof(key); {
	case size <= 8 && (h.kind == kindSigned || h.kind == kindUnsigned):
		sum = simd.Mix(asInteger(&key, h.kind == kindSigned))
	case size >= unsafe.Sizeof("") && (h.kind == kindString || h.kind == kindBytes):
		sum = xxhash.Sum64String(asString(&key))
	case h.kind == kindArray:
		sum = xxhash.Sum64String(arrayAsString(&key))
	case h.kind == kindCustom:
		sum = h.custom.hash(key)
	default:
		return h.resolved().Sum(key)
	}
	if h.seed != 0 {
		sum = simd.Mix(sum ^ h.seed)
	}
	return sum
}

// SumMany sets sums[i] to Sum(keys[i]), on vector instructions where it can. It
// panics if sums is shorter than keys.
func (h Hasher[K]) SumMany(keys []K, sums []uint64) {
	if len(sums) < len(keys) {
		panic(fmt.Sprintf("hashing: %d sums for %d keys", len(sums), len(keys)))
	}
	sums = sums[:len(keys)]
	switch h = h.resolved(); h.kind {
	case kindSigned, kindUnsigned:
		simd.MixMany(sums, asIntegers(keys, h.kind == kindSigned, sums), 0)
	case kindString:
		simd.XXH64Many(sums, asStrings(keys))
	case kindBytes, kindArray:
		sumBytes(keys, sums, h.kind == kindArray)
	default:
		for i, key := range keys {
			sums[i] = h.custom.hash(key)
		}
	}
	if h.seed != 0 {
		simd.MixMany(sums, sums, h.seed)
	}
}

// sumBytes hashes byte slices or byte arrays, viewing a few at a time as strings.
func sumBytes[K any](keys []K, sums []uint64, arrays bool) {
	var views [64]string
	for len(keys) > 0 {
		n := min(len(keys), len(views))
		for i := range n {
			if arrays {
				views[i] = arrayAsString(&keys[i])
			} else {
				views[i] = asString(&keys[i])
			}
		}
		simd.XXH64Many(sums, views[:n])
		keys, sums = keys[n:], sums[n:]
	}
}

// resolved fills in the kind of a zero Hasher.
func (h Hasher[K]) resolved() Hasher[K] {
	if h.kind != kindUnresolved {
		return h
	}
	builtin, err := New[K]()
	if err != nil {
		panic(err)
	}
	return builtin.WithSeed(h.seed)
}

func (c *custom[K]) hash(key K) uint64 {
	if c.feed != nil {
		return c.feed(State{}, key).sum
	}
	return simd.Mix(c.sum(key))
}

// String returns the unseeded hash of s, its XXH64.
func String(s string) uint64 { return xxhash.Sum64String(s) }

// Bytes returns the unseeded hash of b, its XXH64.
func Bytes(b []byte) uint64 { return xxhash.Sum64(b) }

// Uint64 returns the unseeded hash of x. Distinct integers have distinct hashes.
func Uint64(x uint64) uint64 { return simd.Mix(x) }
