package csvio

import (
	"errors"
	"io"
	"iter"
	"slices"

	"example.com/ashlar.git/zipper"
	"example.com/ashlar.git/zipper/internal/columns"
)

// ReadRows returns the rows of a snapshot file, for [zipper.Table.Merge]. It is [NewReader] and [Reader.Rows].
func ReadRows[K comparable, V any](in io.Reader, cfg Config) iter.Seq2[zipper.Row[K, V], error] {
	return readAll(in, cfg, (*Reader[K, V]).Rows)
}

// ReadVersions returns the versions in a history file, for [zipper.Table.Import]. It is [NewReader] and [Reader.Versions].
func ReadVersions[K comparable, V any](in io.Reader, cfg Config) iter.Seq2[zipper.Version[K, V], error] {
	return readAll(in, cfg, (*Reader[K, V]).Versions)
}

func readAll[K comparable, V, T any](in io.Reader, cfg Config, items func(*Reader[K, V]) iter.Seq2[T, error]) iter.Seq2[T, error] {
	r, err := NewReader[K, V](in, cfg)
	if err != nil {
		return func(yield func(T, error) bool) { yield(*new(T), err) }
	}
	return items(r)
}

// A Reader reads one file once, a row at a time. It is not safe for concurrent use.
type Reader[K comparable, V any] struct {
	*file
	key     *binding[K]
	started bool
}

// NewReader reads a file as far as its header.
func NewReader[K comparable, V any](in io.Reader, cfg Config) (*Reader[K, V], error) {
	layout, err := keyLayout[K](&cfg)
	if err != nil {
		return nil, err
	}
	f, err := open(in, layout.Names(), cfg)
	if err != nil {
		return nil, err
	}
	key, err := bindKey(f, layout)
	if err != nil {
		return nil, err
	}
	return &Reader[K, V]{file: f, key: key}, nil
}

// Header returns the names of the columns in the file's order, the key's included
// and the ignored ones left out.
func (r *Reader[K, V]) Header() []string {
	return slices.DeleteFunc(slices.Clone(r.names), func(name string) bool { return name == "" })
}

// Rows yields the rows of a snapshot. An error is the last thing that it yields.
func (r *Reader[K, V]) Rows() iter.Seq2[zipper.Row[K, V], error] {
	return func(yield func(zipper.Row[K, V], error) bool) {
		if err := r.each(func(row *zipper.Row[K, V]) bool { return yield(*row, nil) }); err != nil {
			yield(zipper.Row[K, V]{}, err)
		}
	}
}

// Versions yields the versions of a history. An error is the last thing that it yields.
func (r *Reader[K, V]) Versions() iter.Seq2[zipper.Version[K, V], error] {
	return func(yield func(zipper.Version[K, V], error) bool) {
		period, err := bindPeriod(r.file)
		if err == nil {
			rowErr := r.each(func(row *zipper.Row[K, V]) bool {
				v := zipper.Version[K, V]{Key: row.Key, Value: row.Value}
				v.From, v.To, v.Number, err = period.read()
				return err == nil && yield(v, nil)
			})
			if rowErr != nil {
				err = rowErr
			}
		}
		if err != nil {
			yield(zipper.Version[K, V]{}, err)
		}
	}
}

// each visits the rows until visit returns false.
func (r *Reader[K, V]) each(visit func(*zipper.Row[K, V]) bool) error {
	if r.started {
		return errors.New("csvio: the file has been read already")
	}
	r.started = true
	value, err := bindValue[V](r.file)
	if err != nil {
		return err
	}
	// A record packs its own copy of the row, so a key must not keep the original alive.
	r.key.copyText = columns.Open[V]() && !columns.Open[K]()
	var row zipper.Row[K, V]
	for {
		if err := r.nextRow(); isEnd(err) {
			return nil
		} else if err != nil {
			return err
		}
		if err := r.key.read(&row.Key); err != nil {
			return err
		}
		if err := value.read(&row.Value); err != nil {
			return err
		}
		if !visit(&row) {
			return nil
		}
	}
}
