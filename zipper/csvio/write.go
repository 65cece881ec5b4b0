package csvio

import (
	"fmt"
	"io"
	"iter"
	"strconv"
	"time"

	"example.com/ashlar.git/zipper"
	"example.com/ashlar.git/zipper/internal/columns"
	"example.com/ashlar.git/zipper/internal/timeline"
)

// WriteAsOf writes the rows that a table held at a time, as a snapshot file.
func WriteAsOf[K comparable, V any](out io.Writer, table *zipper.Table[K, V], at time.Time, cfg Config) error {
	return WriteRows(out, func(yield func(zipper.Row[K, V], error) bool) {
		for key, value := range table.AsOf(at) {
			if !yield(zipper.Row[K, V]{Key: key, Value: value}, nil) {
				return
			}
		}
	}, cfg)
}

// WriteHistory writes every version in a table, as a history file.
func WriteHistory[K comparable, V any](out io.Writer, table *zipper.Table[K, V], cfg Config) error {
	return WriteVersions(out, func(yield func(zipper.Version[K, V], error) bool) {
		for version := range table.All() {
			if !yield(version, nil) {
				return
			}
		}
	}, cfg)
}

// WriteRows writes a header and these rows. After an error the output is incomplete.
func WriteRows[K comparable, V any](out io.Writer, rows iter.Seq2[zipper.Row[K, V], error], cfg Config) error {
	return write(out, func(yield func(zipper.Version[K, V], error) bool) {
		for row, err := range rows {
			if !yield(zipper.Version[K, V]{Key: row.Key, Value: row.Value}, err) {
				return
			}
		}
	}, cfg, nil)
}

// WriteVersions writes a header and these versions, each with its period and number
// last. Times are in UTC: dates at midnight, and otherwise RFC 3339. After an error the output is incomplete.
func WriteVersions[K comparable, V any](out io.Writer, versions iter.Seq2[zipper.Version[K, V], error], cfg Config) error {
	return write(out, versions, cfg, cfg.periodColumns())
}

// write leaves out the periods if there are no columns for them.
func write[K comparable, V any](out io.Writer, versions iter.Seq2[zipper.Version[K, V], error], cfg Config, period []string) error {
	if columns.Open[V]() && cfg.Columns == nil {
		versions, cfg.Columns = gather(versions)
	}
	p, err := newPlan[K, V](&cfg)
	if err != nil {
		return err
	}
	header := append(p.names(), period...)
	if _, err := zipper.NewHeader(header...); err != nil {
		return fmt.Errorf("csvio: %w (FromColumn, ToColumn and NumberColumn rename a history's own)", err)
	}
	w := newPrinter(out, &cfg)
	for _, name := range header {
		w.cell(name, false)
	}
	if err := w.endRow(); err != nil {
		return err
	}
	var current zipper.Version[K, V]
	for v, err := range versions {
		if err != nil {
			return err
		}
		current = v
		if err = p.print(w, &current.Key, &current.Value); err == nil && period != nil {
			err = printPeriod(w, &cfg, v.From, v.To, v.Number)
		}
		if err != nil {
			return timeline.ForKey(fmt.Errorf("csvio: %w", err), v.Key)
		}
		if err := w.endRow(); err != nil {
			return err
		}
	}
	return w.flush()
}

func printPeriod(w *printer, cfg *Config, from, to time.Time, number int) error {
	end, err := cfg.formatEnd(to)
	w.cell(columns.FormatTime(from), false)
	w.cell(end, false)
	if number == 0 {
		w.cell("", false)
	} else {
		w.cell(strconv.Itoa(number), false)
	}
	return err
}

// gather reads versions of records into memory, and returns them with the names of all their columns.
func gather[K comparable, V any](versions iter.Seq2[zipper.Version[K, V], error]) (iter.Seq2[zipper.Version[K, V], error], []string) {
	var (
		held    []zipper.Version[K, V]
		failure error
		names   []string
		known   *zipper.Header
		last    *zipper.Header
	)
	for v, err := range versions {
		if failure = err; err != nil {
			held = nil
			break
		}
		held = append(held, v)
		if record, ok := any(&held[len(held)-1].Value).(*zipper.Record); ok && record.Header() != last {
			last = record.Header()
			before := len(names)
			for name := range record.All() {
				if known.Index(name) < 0 {
					names = append(names, name)
				}
			}
			if len(names) > before {
				known, _ = zipper.NewHeader(names...) // they come from valid headers, and none twice
			}
		}
	}
	return func(yield func(zipper.Version[K, V], error) bool) {
		for _, v := range held {
			if !yield(v, nil) {
				return
			}
		}
		if failure != nil {
			yield(zipper.Version[K, V]{}, failure)
		}
	}, names
}
