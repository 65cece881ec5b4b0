package skiplist

import (
	"encoding"
	"fmt"
	"math"
	"reflect"

	"example.com/ashlar.git/internal/envelope"
)

// A form is how a member or score is stored. The numbers are stored, so they never change.
type form uint8

const (
	signedForm form = 1 + iota
	unsignedForm
	floatForm
	stringForm
	boolForm
	complexForm
	byteArrayForm
	marshaledForm
)

func (f form) String() string {
	names := [...]string{"signed integers", "unsigned integers", "floats", "strings", "booleans", "complex numbers",
		"byte arrays", "MarshalBinary values"}
	if f == 0 || int(f) > len(names) {
		return fmt.Sprintf("values of unknown form %d", uint8(f))
	}
	return names[f-1]
}

type binaryValue interface {
	encoding.BinaryMarshaler
	encoding.BinaryUnmarshaler
}

// A codec stores values of one type. They pass through a variable of its own, so
// that reflection allocates nothing for each.
type codec[T any] struct {
	form  form // 0 if T cannot be stored
	held  *T
	value reflect.Value // *held
}

func newCodec[T any]() codec[T] {
	c := codec[T]{held: new(T)}
	c.value = reflect.ValueOf(c.held).Elem()
	_, marshals := any(c.held).(binaryValue)
	switch v := c.value; {
	case v.CanInt():
		c.form = signedForm
	case v.CanUint():
		c.form = unsignedForm
	case v.CanFloat():
		c.form = floatForm
	case v.Kind() == reflect.String:
		c.form = stringForm
	case v.Kind() == reflect.Bool:
		c.form = boolForm
	case v.CanComplex():
		c.form = complexForm
	case v.Kind() == reflect.Array && v.Type().Elem().Kind() == reflect.Uint8:
		c.form = byteArrayForm
	case marshals:
		c.form = marshaledForm
	}
	return c
}

func (c *codec[T]) unsupported() error {
	return fmt.Errorf("%w %v: to be stored it needs MarshalBinary and UnmarshalBinary", ErrUnsupportedMember, c.value.Type())
}

func (c *codec[T]) encode(e *envelope.Encoder, x T) error {
	*c.held = x
	switch v := c.value; c.form {
	case signedForm:
		e.Uvarint(uint64(v.Int()<<1 ^ v.Int()>>63)) // zigzag, as binary.AppendVarint
	case unsignedForm:
		e.Uvarint(v.Uint())
	case floatForm:
		e.Uint64(math.Float64bits(v.Float()))
	case stringForm:
		e.Text(v.String())
	case boolForm:
		var bit uint8
		if v.Bool() {
			bit = 1
		}
		e.Uint8(bit)
	case complexForm:
		e.Uint64(math.Float64bits(real(v.Complex())))
		e.Uint64(math.Float64bits(imag(v.Complex())))
	case byteArrayForm:
		e.Text(string(v.Bytes()))
	default:
		data, err := any(c.held).(binaryValue).MarshalBinary()
		if err != nil {
			return fmt.Errorf("storing the member %v: %w", x, err)
		}
		e.Text(string(data))
	}
	return nil
}

// decode refuses a value that T cannot hold exactly, and so a NaN too.
func (c *codec[T]) decode(d *envelope.Decoder) (zero T, err error) {
	*c.held = zero
	switch v := c.value; c.form {
	case signedForm:
		zigzag := d.Uvarint()
		x := int64(zigzag>>1) ^ -int64(zigzag&1)
		v.SetInt(x)
		err = exact(v, v.Int(), x)
	case unsignedForm:
		x := d.Uvarint()
		v.SetUint(x)
		err = exact(v, v.Uint(), x)
	case floatForm:
		x := math.Float64frombits(d.Uint64())
		v.SetFloat(x)
		err = exact(v, v.Float(), x)
	case stringForm:
		v.SetString(d.Text())
	case boolForm:
		x := d.Uint8()
		v.SetBool(x == 1)
		err = exact(v, min(x, 1), x)
	case complexForm:
		x := complex(math.Float64frombits(d.Uint64()), math.Float64frombits(d.Uint64()))
		v.SetComplex(x)
		err = exact(v, v.Complex(), x)
	case byteArrayForm:
		data := d.Raw(d.Uvarint())
		if copy(v.Bytes(), data); len(data) != v.Len() {
			err = envelope.Corrupt("%d bytes are no %v", len(data), v.Type())
		}
	default:
		// The copy keeps a careless UnmarshalBinary from holding on to the input.
		if err = any(c.held).(binaryValue).UnmarshalBinary([]byte(d.Text())); err != nil {
			err = envelope.Corrupt("a member does not load: %w", err)
		}
	}
	return *c.held, err
}

// exact returns an error unless v kept the stored value.
func exact[X comparable](v reflect.Value, kept, stored X) error {
	if kept != stored {
		return envelope.Corrupt("%v is no valid %v", stored, v.Type())
	}
	return nil
}
