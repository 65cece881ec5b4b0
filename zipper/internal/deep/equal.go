package deep

import (
	"maps"
	"math"
	"math/big"
	"reflect"
	"slices"
	"sync"
	"time"
	"unsafe"
)

// An Equality compares values of type V deeply. NaN equals itself, times compare
// by instant, big numbers by value, pointers by what they point to, and functions
// and channels by identity. Nil differs from empty. It is safe for concurrent use.
type Equality[V any] struct{ compare comparer }

// EqualityOf returns the equality of V.
func EqualityOf[V any]() Equality[V] { return Equality[V]{comparerOf(reflect.TypeFor[V]())} }

// Equal reports whether *a and *b are deeply equal.
func (e Equality[V]) Equal(a, b *V) bool {
	return Identical(a, b) || e.compare(unsafe.Pointer(a), unsafe.Pointer(b), nil)
}

// Identical is a quick test that implies deep equality. It inlines, and its arguments do not escape.
func Identical[V any](a, b *V) bool {
	if unsafe.Alignof(*a) < 8 || unsafe.Sizeof(*a) > 64 {
		return sameBytes(unsafe.Pointer(a), unsafe.Pointer(b), unsafe.Sizeof(*a))
	}
	// A small value has often just been stored a word at a time, which stalls a wider load.
	var difference uint64
	for i := uintptr(0); i < unsafe.Sizeof(*a); i += 8 {
		difference |= *(*uint64)(unsafe.Add(unsafe.Pointer(a), i)) ^ *(*uint64)(unsafe.Add(unsafe.Pointer(b), i))
	}
	return difference == 0
}

// Define makes equal the equality of the struct type T, and of types defined as
// T. It is for package initialization only.
func Define[T any](equal func(a, b T) bool) {
	defined[reflect.TypeFor[T]()] = func(a, b unsafe.Pointer, _ pairs) bool { return equal(as[T](a), as[T](b)) }
}

func init() {
	// Round drops the monotonic reading, which is no part of the instant.
	Define(func(a, b time.Time) bool { return a.Round(0).Equal(b.Round(0)) })
	// A big number's fields depend on how it was computed: zero's digits may be nil or empty.
	Define(func(a, b big.Int) bool { return a.Cmp(&b) == 0 })
	Define(func(a, b big.Rat) bool { return a.Cmp(&b) == 0 })
	Define(func(a, b big.Float) bool { return a.Cmp(&b) == 0 && a.Prec() == b.Prec() && a.Mode() == b.Mode() })
}

type (
	comparer func(a, b unsafe.Pointer, visited pairs) bool
	pairs    map[[2]reference]struct{} // nil until a type that may cycle is met
)

var (
	defined   = map[reflect.Type]comparer{}
	comparers sync.Map // of reflect.Type to comparer
)

func comparerOf(t reflect.Type) comparer {
	compare, ok := comparers.Load(t)
	if !ok {
		compare, _ = comparers.LoadOrStore(t, compileComparer(t))
	}
	return compare.(comparer)
}

// lazyComparer puts off compiling t, which may be a type that is being compiled.
func lazyComparer(t reflect.Type) func() comparer {
	return sync.OnceValue(func() comparer { return comparerOf(t) })
}

func compileComparer(t reflect.Type) comparer {
	switch t.Kind() {
	case reflect.String:
		return func(a, b unsafe.Pointer, _ pairs) bool { return as[string](a) == as[string](b) }
	case reflect.Float32:
		return sameFloat[float32]
	case reflect.Float64:
		return sameFloat[float64]
	case reflect.Complex64:
		return comparerOf(reflect.TypeFor[[2]float32]())
	case reflect.Complex128:
		return comparerOf(reflect.TypeFor[[2]float64]())
	case reflect.Array:
		elements, n := elementsComparer(t.Elem()), t.Len()
		return func(a, b unsafe.Pointer, visited pairs) bool { return elements(a, b, n, visited) }
	case reflect.Struct:
		return structComparer(t)
	case reflect.Pointer:
		target := lazyComparer(t.Elem())
		return referenceComparer(t, func(a, b unsafe.Pointer, visited pairs) bool {
			return target()(as[unsafe.Pointer](a), as[unsafe.Pointer](b), visited)
		})
	case reflect.Slice:
		elements := elementsComparer(t.Elem())
		return referenceComparer(t, func(a, b unsafe.Pointer, visited pairs) bool {
			p, n := sliceAt(a)
			q, m := sliceAt(b)
			return n == m && elements(p, q, n, visited)
		})
	case reflect.Map:
		return referenceComparer(t, mapComparer(t))
	case reflect.Interface:
		return func(a, b unsafe.Pointer, visited pairs) bool {
			x, y := view(t, a).Elem(), view(t, b).Elem()
			if !x.IsValid() || !y.IsValid() {
				return x.IsValid() == y.IsValid()
			}
			return x.Type() == y.Type() && comparerOf(x.Type())(boxed(x), boxed(y), visited)
		}
	default:
		size := t.Size()
		return func(a, b unsafe.Pointer, _ pairs) bool { return sameBytes(a, b, size) }
	}
}

// sameBytes implies deep equality for every type: equal pointers point to one thing.
func sameBytes(a, b unsafe.Pointer, size uintptr) bool {
	return unsafe.String((*byte)(a), size) == unsafe.String((*byte)(b), size)
}

func sameFloat[F float32 | float64](a, b unsafe.Pointer, _ pairs) bool {
	x, y := as[F](a), as[F](b)
	return x == y || math.IsNaN(float64(x)) && math.IsNaN(float64(y))
}

func elementsComparer(t reflect.Type) func(a, b unsafe.Pointer, n int, visited pairs) bool {
	element, size := lazyComparer(t), t.Size()
	return func(a, b unsafe.Pointer, n int, visited pairs) bool {
		length := uintptr(n) * size
		if sameBytes(a, b, length) {
			return true
		}
		for compare, offset := element(), uintptr(0); offset < length; offset += size {
			if !compare(unsafe.Add(a, offset), unsafe.Add(b, offset), visited) {
				return false
			}
		}
		return true
	}
}

func structComparer(t reflect.Type) comparer {
	for special, compare := range defined {
		if t.ConvertibleTo(special) {
			return compare
		}
	}
	type part struct {
		offset  uintptr
		compare comparer
	}
	var parts []part
	for field := range t.Fields() {
		if field.Name != "_" && field.Type.Size() > 0 {
			parts = append(parts, part{field.Offset, comparerOf(field.Type)})
		}
	}
	return func(a, b unsafe.Pointer, visited pairs) bool {
		for _, p := range parts {
			if !p.compare(unsafe.Add(a, p.offset), unsafe.Add(b, p.offset), visited) {
				return false
			}
		}
		return true
	}
}

func mapComparer(t reflect.Type) comparer {
	element, deepKeys := lazyComparer(t.Elem()), t.Key().Kind() != reflect.String && !mayCycle(t.Key())
	return func(a, b unsafe.Pointer, visited pairs) bool {
		x, y, strays := view(t, a), view(t, b), false
		if x.Len() != y.Len() {
			return false
		}
		key, p, q := reflect.New(t.Key()).Elem(), reflect.New(t.Elem()), reflect.New(t.Elem())
		for entries := x.MapRange(); entries.Next(); {
			key.SetIterKey(entries)
			other := y.MapIndex(key)
			if !other.IsValid() {
				if strays = true; deepKeys {
					continue
				}
				return false
			}
			p.Elem().SetIterValue(entries)
			q.Elem().Set(other)
			if !element()(p.UnsafePointer(), q.UnsafePointer(), visited) {
				return false
			}
		}
		return !strays || sameStrays(x, y, visited)
	}
}

// sameStrays pairs off the entries of two maps whose keys == does not find in the
// other, as with NaN, or one instant in two time zones. The key type must not cycle.
func sameStrays(x, y reflect.Value, visited pairs) bool {
	type stray struct{ key, value unsafe.Pointer }
	straysOf := func(m, other reflect.Value) (strays []stray) {
		for key, value := range m.Seq2() {
			if !other.MapIndex(key).IsValid() {
				strays = append(strays, stray{boxed(key), boxed(value)})
			}
		}
		return strays
	}
	sameKey, sameValue, unpaired := comparerOf(x.Type().Key()), comparerOf(x.Type().Elem()), straysOf(y, x)
	for _, a := range straysOf(x, y) {
		i := slices.IndexFunc(unpaired, func(b stray) bool {
			// A trial that fails must not leave its pairs recorded as equal.
			return sameKey(a.key, b.key, nil) && sameValue(a.value, b.value, maps.Clone(visited))
		})
		if i < 0 {
			return false
		}
		unpaired = slices.Delete(unpaired, i, i+1)
	}
	return true
}

// referenceComparer settles nil and cycles for a pointer, slice or map, each of
// which starts with an address, and leaves the rest to contents.
func referenceComparer(t reflect.Type, contents comparer) comparer {
	cyclic := mayCycle(t)
	return func(a, b unsafe.Pointer, visited pairs) bool {
		if p, q := as[unsafe.Pointer](a), as[unsafe.Pointer](b); p == nil || q == nil {
			return p == q
		}
		if cyclic {
			pair := [2]reference{referenceAt(t, a), referenceAt(t, b)}
			if _, again := visited[pair]; again || pair[0] == pair[1] {
				return true
			}
			if visited == nil {
				visited = pairs{}
			}
			visited[pair] = struct{}{}
		}
		return contents(a, b, visited)
	}
}
