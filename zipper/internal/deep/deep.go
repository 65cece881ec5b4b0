// Package deep compares and copies values of any type. It reads the type once by
// reflection and compiles it to closures over the value's memory, so that a call
// costs about what hand-written code would.
//
// Every closure is compiled for one type and is only ever given pointers to that
// type, which is what makes the conversions in [as] and [view] sound.
package deep

import (
	"reflect"
	"unsafe"
)

func as[T any](p unsafe.Pointer) T { return *(*T)(p) }

// view returns the value at p, settable even if an unexported field led to it.
func view(t reflect.Type, p unsafe.Pointer) reflect.Value { return reflect.NewAt(t, p).Elem() }

// boxed returns the address of a shallow copy of v.
func boxed(v reflect.Value) unsafe.Pointer {
	box := reflect.New(v.Type())
	box.Elem().Set(v)
	return box.UnsafePointer()
}

// sliceAt returns the start and length of a slice of any type: all have one layout.
func sliceAt(p unsafe.Pointer) (unsafe.Pointer, int) {
	s := as[[]struct{}](p)
	return unsafe.Pointer(unsafe.SliceData(s)), len(s)
}

// A reference identifies what a pointer, slice or map refers to.
type reference struct {
	t       reflect.Type
	address unsafe.Pointer
	length  int
}

func referenceAt(t reflect.Type, p unsafe.Pointer) reference {
	if t.Kind() == reflect.Slice {
		address, length := sliceAt(p)
		return reference{t, address, length}
	}
	return reference{t: t, address: as[unsafe.Pointer](p)}
}

// mayCycle reports whether a value of type t can lead back to itself. Only such
// types pay for a record of what has been visited.
func mayCycle(t reflect.Type) bool {
	visited := map[reflect.Type]bool{}
	var reaches func(from reflect.Type) bool
	reaches = func(from reflect.Type) bool {
		if visited[from] {
			return from == t
		}
		visited[from] = true
		switch from.Kind() {
		case reflect.Interface:
			return true
		case reflect.Pointer, reflect.Slice, reflect.Array:
			return reaches(from.Elem())
		case reflect.Map:
			return reaches(from.Key()) || reaches(from.Elem())
		case reflect.Struct:
			for field := range from.Fields() {
				if reaches(field.Type) {
					return true
				}
			}
		}
		return false
	}
	return reaches(t)
}
