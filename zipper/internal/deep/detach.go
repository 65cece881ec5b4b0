package deep

import (
	"bytes"
	"reflect"
	"sync"
	"time"
	"unsafe"
)

// Detacher returns a function that turns a shallow copy of a V into a deep one, in
// place, or nil if a shallow copy of a V shares nothing that is copied.
//
// Slices and maps are always copied. Pointers and interfaces are followed unless
// an unexported field leads to them, where identity may matter, as in a netip.Addr.
func Detacher[V any]() func(*V) {
	detach := detacherOf(site{t: reflect.TypeFor[V]()})
	if detach == nil {
		return nil
	}
	return func(v *V) { detach(unsafe.Pointer(v), nil) }
}

type (
	detacher func(p unsafe.Pointer, made copies) // nil where there is nothing to do
	copies   map[reference]reflect.Value         // nil until a type that may cycle is met
)

// A site is a type and the way that it was reached.
type site struct {
	t          reflect.Type
	unexported bool
}

func (s site) element() site { return site{s.t.Elem(), s.unexported} }

var detachers sync.Map // of site to detacher

func detacherOf(s site) detacher {
	detach, ok := detachers.Load(s)
	if !ok {
		detach, _ = detachers.LoadOrStore(s, compileDetacher(s))
	}
	return detach.(detacher)
}

func compileDetacher(s site) detacher {
	switch kind := s.t.Kind(); {
	case kind == reflect.Struct:
		return structDetacher(s)
	case kind == reflect.Array:
		element, size, n := detacherOf(s.element()), s.t.Elem().Size(), s.t.Len()
		if element == nil {
			return nil
		}
		return func(p unsafe.Pointer, made copies) { element.each(p, size, n, made) }
	case kind == reflect.Slice && s.t.Elem().Kind() == reflect.Uint8:
		return func(p unsafe.Pointer, _ copies) {
			b := bytes.Clone(as[[]byte](p))
			*(*[]byte)(p) = b[:len(b):len(b)]
		}
	case kind == reflect.Slice, kind == reflect.Map, kind == reflect.Pointer && !s.unexported && !isIdentity(s.t):
		return referenceDetacher(s)
	case kind == reflect.Interface && !s.unexported:
		return func(p unsafe.Pointer, made copies) {
			holder := view(s.t, p)
			if holder.IsNil() {
				return
			}
			held := holder.Elem()
			if detach := detacherOf(site{t: held.Type()}); detach != nil {
				box := boxed(held)
				detach(box, made)
				holder.Set(view(held.Type(), box))
			}
		}
	default:
		return nil
	}
}

// isIdentity reports whether a copy would not serve for pointers of type t.
func isIdentity(t reflect.Type) bool {
	return t == reflect.TypeFor[*time.Location]() || t.Implements(reflect.TypeFor[error]()) || t.Implements(reflect.TypeFor[reflect.Type]())
}

// each detaches the n values of the given size that start at p.
func (detach detacher) each(p unsafe.Pointer, size uintptr, n int, made copies) {
	for i := 0; detach != nil && i < n; i++ {
		detach(unsafe.Add(p, uintptr(i)*size), made)
	}
}

func structDetacher(s site) detacher {
	type part struct {
		offset uintptr
		detach detacher
	}
	var parts []part
	for field := range s.t.Fields() {
		hidden := s.unexported || !field.IsExported() && !field.Anonymous
		if detach := detacherOf(site{field.Type, hidden}); detach != nil && field.Type.Size() > 0 {
			parts = append(parts, part{field.Offset, detach})
		}
	}
	if parts == nil {
		return nil
	}
	return func(p unsafe.Pointer, made copies) {
		for _, part := range parts {
			part.detach(unsafe.Add(p, part.offset), made)
		}
	}
}

// referenceDetacher copies a pointer, slice or map. The copy is recorded before
// its contents are detached, so that a cycle finds it.
func referenceDetacher(s site) detacher {
	t, cyclic, size := s.t, mayCycle(s.t), s.t.Elem().Size()
	element := sync.OnceValue(func() detacher { return detacherOf(s.element()) }) // it may be a type that is being compiled
	return func(p unsafe.Pointer, made copies) {
		original := referenceAt(t, p)
		if original.address == nil {
			return
		}
		v := view(t, p)
		if fresh, ok := made[original]; ok {
			v.Set(fresh)
			return
		}
		fresh := shallowCopy(v)
		if cyclic {
			if made == nil {
				made = copies{}
			}
			made[original] = fresh
		}
		switch detach := element(); t.Kind() {
		case reflect.Pointer:
			detach.each(fresh.UnsafePointer(), size, 1, made)
		case reflect.Slice:
			detach.each(fresh.UnsafePointer(), size, fresh.Len(), made)
		default:
			key, value := reflect.New(t.Key()).Elem(), reflect.New(t.Elem())
			for entries := v.MapRange(); entries.Next(); {
				key.SetIterKey(entries)
				value.Elem().SetIterValue(entries)
				detach.each(value.UnsafePointer(), size, 1, made)
				fresh.SetMapIndex(key, value.Elem())
			}
		}
		v.Set(fresh)
	}
}

// shallowCopy copies what a pointer or slice refers to. A map comes back empty.
func shallowCopy(v reflect.Value) reflect.Value {
	switch v.Kind() {
	case reflect.Pointer:
		return reflect.NewAt(v.Type().Elem(), boxed(v.Elem()))
	case reflect.Slice:
		fresh := reflect.MakeSlice(v.Type(), v.Len(), v.Len())
		reflect.Copy(fresh, v)
		return fresh
	default:
		return reflect.MakeMapWithSize(v.Type(), v.Len())
	}
}
