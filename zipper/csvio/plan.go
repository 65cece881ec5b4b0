package csvio

import (
	"cmp"
	"fmt"
	"slices"
	"unicode/utf8"

	"example.com/ashlar.git/zipper/internal/columns"
)

// A plan says which part of a key or value goes in each column that is written.
type plan[K comparable, V any] struct {
	null    string
	key     *columns.Layout[K]
	value   *columns.Layout[V]
	cells   []columns.Cell // the key's, then the value's
	outputs []output
	echoes  [][2]int // cells of the value that share a column with the key
}

type output struct {
	columns.Column
	cell int
}

func newPlan[K comparable, V any](cfg *Config) (*plan[K, V], error) {
	key, err := keyLayout[K](cfg)
	if err != nil {
		return nil, err
	}
	var open []string
	if columns.Open[V]() {
		open = slices.Clone(cfg.Columns)
		for _, name := range cfg.Ignore { // so that a record may have them
			if name != "" && find(open, name) < 0 {
				open = append(open, name)
			}
		}
	}
	value, err := columns.For[V](open...)
	if err != nil {
		return nil, fmt.Errorf("csvio: %w", err)
	}
	all := slices.Concat(key.Columns, value.Columns)
	p := &plan[K, V]{null: cfg.Null, key: key, value: value, cells: make([]columns.Cell, len(all))}
	for i, column := range all {
		inKey := key.Index(column.Name)
		if inKey < 0 && !columns.Open[V]() {
			inKey = find(key.Names(), column.Name)
		}
		if i >= len(key.Columns) && inKey >= 0 {
			p.echoes = append(p.echoes, [2]int{inKey, i})
		} else if !cfg.ignores(column.Name) {
			p.outputs = append(p.outputs, output{column, i})
		}
	}
	return p, p.arrange(cfg)
}

// arrange puts the outputs in the order of cfg.Columns, and spells them as it does.
func (p *plan[K, V]) arrange(cfg *Config) error {
	places := make([]int, len(p.cells)) // by cell
	for i := len(p.key.Columns); i < len(places); i++ {
		places[i] = len(cfg.Columns) + 1
	}
	names := p.names()
	for place, name := range cfg.Columns {
		if cfg.ignores(name) {
			continue
		}
		i := find(names, name)
		if i < 0 {
			return fmt.Errorf("csvio: Columns has %q, which is not among %q", name, names)
		}
		p.outputs[i].Name, places[p.outputs[i].cell] = name, place+1
	}
	slices.SortStableFunc(p.outputs, func(a, b output) int { return cmp.Compare(places[a.cell], places[b.cell]) })
	return nil
}

func (p *plan[K, V]) names() []string {
	names := make([]string, len(p.outputs))
	for i, o := range p.outputs {
		names[i] = o.Name
	}
	return names
}

// print writes the cells of one row.
func (p *plan[K, V]) print(w *printer, key *K, value *V) error {
	keys := len(p.key.Columns)
	if err := cmp.Or(p.key.Split(key, p.cells), p.value.Split(value, p.cells[keys:])); err != nil {
		return err
	}
	for _, pair := range p.echoes {
		if cell, echo := p.cells[pair[0]], p.cells[pair[1]]; echo.Valid && echo != cell {
			if column := p.value.Columns[pair[1]-keys]; column.Format(echo) != p.key.Columns[pair[0]].Format(cell) {
				return fmt.Errorf("column %q is in both the key and the value, which has %q there", column.Name, column.Format(echo))
			}
		}
	}
	for i := range p.outputs {
		o := &p.outputs[i]
		if !p.cells[o.cell].Valid {
			w.cell(p.null, false)
			continue
		}
		if o.Kind == columns.Int && w.integer(p.cells[o.cell].Int()) {
			continue
		}
		text := o.Format(p.cells[o.cell])
		if o.Kind == columns.Text && !utf8.ValidString(text) {
			return fmt.Errorf("column %q: %w", o.Name, ErrEncoding)
		}
		// Quotes keep text from being read as NULL, or as a row with no key.
		w.cell(text, text == p.null && (text != "" || o.Nullable || o.Kind != columns.Text) || o.cell < keys && isBlank(text))
	}
	return nil
}
