package columns

import (
	"encoding"
	"encoding/json"
	"fmt"
	"reflect"
	"strconv"
	"time"

	"example.com/ashlar.git/zipper/internal/deep"
)

// A codec converts between one Go type and a cell. Values are addressable. set
// is given a zero value, and never NULL.
type codec struct {
	kind     Kind
	nullable bool
	get      func(reflect.Value) (Cell, error)
	set      func(reflect.Value, Cell) error
}

func codecOf(t reflect.Type) (codec, error) {
	switch kind := t.Kind(); {
	case isTime(t):
		return timeCodec, nil
	case isSQLNull(t):
		return sqlNullCodec(t)
	case hasTextForm(t):
		return orNil(t, textFormCodec), nil
	case kind == reflect.Pointer && t.Elem().Kind() != reflect.Pointer:
		return pointerCodec(t)
	case kind == reflect.String:
		return stringCodec, nil
	case kind == reflect.Bool:
		return boolCodec, nil
	case kind >= reflect.Int && kind <= reflect.Int64:
		return intCodec, nil
	case kind >= reflect.Uint8 && kind <= reflect.Uint32:
		return uintCodec(Int), nil
	case kind >= reflect.Uint && kind <= reflect.Uintptr:
		return uintCodec(Uint), nil
	case kind == reflect.Float32 || kind == reflect.Float64:
		return floatCodec, nil
	case (kind == reflect.Slice || kind == reflect.Array) && t.Elem().Kind() == reflect.Uint8:
		return orNil(t, bytesCodec), nil
	case kind == reflect.Slice || kind == reflect.Array || kind == reflect.Map || kind == reflect.Struct || kind == reflect.Interface:
		return orNil(t, jsonCodec), nil
	default:
		return codec{}, fmt.Errorf("no column can hold a %v; the tag `zipper:\"-\"` leaves a field out", t)
	}
}

var timeType = reflect.TypeFor[time.Time]()

func isTime(t reflect.Type) bool { return t.Kind() == reflect.Struct && t.ConvertibleTo(timeType) }

// isSQLNull reports whether t is sql.NullString, sql.Null[T] or one of their kind.
func isSQLNull(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && t.PkgPath() == "database/sql" && t.NumField() == 2 && t.Field(1).Name == "Valid"
}

type textForm interface {
	encoding.TextMarshaler
	encoding.TextUnmarshaler
}

// hasTextForm leaves out a struct that may only inherit the form of one of its fields.
func hasTextForm(t reflect.Type) bool {
	if t.Kind() == reflect.Struct && t.NumField() > 1 {
		for f := range t.Fields() {
			if f.Anonymous {
				return false
			}
		}
	}
	return reflect.PointerTo(t).Implements(reflect.TypeFor[textForm]())
}

// orNil makes c nullable if t can be nil.
func orNil(t reflect.Type, c codec) codec {
	if kind := t.Kind(); kind != reflect.Slice && kind != reflect.Map && kind != reflect.Interface {
		return c
	}
	return codec{c.kind, true, func(v reflect.Value) (Cell, error) {
		if v.IsNil() {
			return Cell{}, nil
		}
		return c.get(v)
	}, c.set}
}

func pointerCodec(t reflect.Type) (codec, error) {
	target, err := codecOf(t.Elem())
	return codec{target.kind, true, func(v reflect.Value) (Cell, error) {
		if v.IsNil() {
			return Cell{}, nil
		}
		cell, err := target.get(v.Elem())
		if err == nil && !cell.Valid {
			err = fmt.Errorf("a pointer to a NULL %v would come back as nil", t.Elem())
		}
		return cell, err
	}, func(v reflect.Value, cell Cell) error {
		v.Set(reflect.New(t.Elem()))
		return target.set(v.Elem(), cell)
	}}, err
}

func sqlNullCodec(t reflect.Type) (codec, error) {
	content, err := codecOf(t.Field(0).Type)
	return codec{content.kind, true, func(v reflect.Value) (Cell, error) {
		if !v.Field(1).Bool() {
			return Cell{}, nil
		}
		return content.get(v.Field(0))
	}, func(v reflect.Value, cell Cell) error {
		v.Field(1).SetBool(true)
		return content.set(v.Field(0), cell)
	}}, err
}

var stringCodec = codec{
	kind: Text,
	get:  func(v reflect.Value) (Cell, error) { return TextCell(v.String()), nil },
	set:  func(v reflect.Value, cell Cell) error { v.SetString(cell.Text); return nil },
}

var boolCodec = codec{
	kind: Bool,
	get:  func(v reflect.Value) (Cell, error) { return BoolCell(v.Bool()), nil },
	set:  func(v reflect.Value, cell Cell) error { v.SetBool(cell.Bits != 0); return nil },
}

var intCodec = codec{
	kind: Int,
	get:  func(v reflect.Value) (Cell, error) { return IntCell(v.Int()), nil },
	set: func(v reflect.Value, cell Cell) error {
		if v.OverflowInt(cell.Int()) {
			return fmt.Errorf("%d does not fit in %v", cell.Int(), v.Type())
		}
		v.SetInt(cell.Int())
		return nil
	},
}

func uintCodec(kind Kind) codec {
	column := Column{Kind: kind}
	return codec{
		kind: kind,
		get:  func(v reflect.Value) (Cell, error) { return UintCell(v.Uint()), nil },
		set: func(v reflect.Value, cell Cell) error {
			if v.OverflowUint(cell.Bits) {
				return fmt.Errorf("%s does not fit in %v", column.Format(cell), v.Type())
			}
			v.SetUint(cell.Bits)
			return nil
		},
	}
}

var floatCodec = codec{
	kind: Float,
	get: func(v reflect.Value) (Cell, error) {
		x := v.Float()
		if v.Kind() == reflect.Float32 {
			// Readers of the column expect 0.1, not 0.10000000149011612.
			short, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', -1, 32), 64)
			if float32(short) == float32(x) && !v.OverflowFloat(short) {
				x = short
			}
		}
		return FloatCell(x), nil
	},
	set: func(v reflect.Value, cell Cell) error {
		if v.OverflowFloat(cell.Float()) {
			return fmt.Errorf("%g does not fit in %v", cell.Float(), v.Type())
		}
		v.SetFloat(cell.Float())
		return nil
	},
}

var timeCodec = codec{
	kind: Time,
	get:  func(v reflect.Value) (Cell, error) { return TimeCell(*timeIn(v)), nil },
	set:  func(v reflect.Value, cell Cell) error { *timeIn(v) = cell.Time(); return nil },
}

func timeIn(v reflect.Value) *time.Time {
	if t, ok := v.Addr().Interface().(*time.Time); ok {
		return t
	}
	return v.Addr().Convert(reflect.PointerTo(timeType)).Interface().(*time.Time)
}

var bytesCodec = codec{
	kind: Bytes,
	get:  func(v reflect.Value) (Cell, error) { return TextCell(string(v.Bytes())), nil },
	set: func(v reflect.Value, cell Cell) error {
		if v.Kind() == reflect.Slice {
			v.SetBytes(make([]byte, len(cell.Text)))
		}
		if len(cell.Text) != v.Len() {
			return fmt.Errorf("%d bytes are not a %v", len(cell.Text), v.Type())
		}
		copy(v.Bytes(), cell.Text)
		return nil
	},
}

var textFormCodec = codec{
	kind: Text,
	get: func(v reflect.Value) (Cell, error) {
		text, err := v.Addr().Interface().(textForm).MarshalText()
		return TextCell(string(text)), err
	},
	set: func(v reflect.Value, cell Cell) error {
		return v.Addr().Interface().(textForm).UnmarshalText([]byte(cell.Text))
	},
}

var jsonCodec = codec{
	kind: Text,
	get: func(v reflect.Value) (Cell, error) {
		text, err := json.Marshal(v.Addr().Interface())
		if err != nil {
			return Cell{}, err
		}
		back := reflect.New(v.Type())
		err = json.Unmarshal(text, back.Interface())
		if err != nil || !deep.EqualityOf[any]().Equal(new(v.Addr().Interface()), new(back.Interface())) {
			return Cell{}, fmt.Errorf("this %v would not come back the same from its JSON, %.100s", v.Type(), text)
		}
		return TextCell(string(text)), nil
	},
	set: func(v reflect.Value, cell Cell) error { return json.Unmarshal([]byte(cell.Text), v.Addr().Interface()) },
}
