package csvio

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// A file is a scanner that has read its header.
type file struct {
	scanner    *scanner
	cfg        Config
	headerLine int
	header     []string
	names      []string // the header, with "" for ignored columns
	claimed    []bool   // by the key or the period
	width      int      // up to the last column with a name
	unnamed    []int    // columns that must stay empty
	quotesAll  bool
}

func open(in io.Reader, key []string, cfg Config) (*file, error) {
	s, err := findHeader(in, key, &cfg)
	if err == nil {
		err = s.scan()
	}
	if err != nil {
		return nil, err
	}
	s.learnSpacing()
	n := len(s.cells)
	f := &file{scanner: s, cfg: cfg, headerLine: s.line, claimed: make([]bool, n), quotesAll: true}
	first := map[string]int{}
	for i, cell := range s.cells {
		name := strings.TrimSpace(cell)
		if f.header = append(f.header, name); name != "" {
			f.width, f.quotesAll = i+1, f.quotesAll && s.isQuoted(i)
		}
		switch folded := strings.ToUpper(name); {
		case cfg.ignores(name):
			name = ""
		case name == "":
			f.unnamed = append(f.unnamed, i)
		case first[folded] > 0:
			return nil, f.headerError(i, fmt.Errorf("column %d has this name too", first[folded]))
		default:
			first[folded] = i + 1
		}
		f.names = append(f.names, name)
	}
	return f, nil
}

// nextRow scans to the next row that is not blank, and checks its shape.
func (f *file) nextRow() error {
	s := f.scanner
	for blank := true; blank; blank = isBlank(s.cells[0]) && filled(s.cells) == 0 && (f.quotesAll || len(s.quoted) == 0) {
		if err := s.scan(); err != nil {
			if fault, ok := errors.AsType[*Error](err); ok {
				return f.named(fault)
			}
			return err
		}
	}
	switch n := len(s.cells); {
	case n > len(f.header):
		return f.errorAt(len(f.header), fmt.Errorf("%w: %d cells for %d columns; a cell that holds %q must be quoted",
			ErrLongRow, n, len(f.header), s.csv.Comma))
	case n < f.width && !f.cfg.PadShortRows:
		return f.errorAt(n, fmt.Errorf("%w: %d cells for %d columns; PadShortRows makes the rest NULL", ErrShortRow, n, f.width))
	case n > 1 && slices.EqualFunc(s.cells, f.header, isName):
		return f.errorAt(-1, errors.New("the header comes again; remove it if files were joined"))
	}
	for _, i := range f.unnamed {
		if i < len(s.cells) && !isBlank(s.cells[i]) {
			return f.errorAt(i, fmt.Errorf(`%q is in a column that has no name; name it, or put "" in Ignore`, s.cells[i]))
		}
	}
	return nil
}

// isName reports whether a cell is this name of the header, perhaps after the byte-order mark of a file that was appended.
func isName(cell, name string) bool {
	return strings.TrimSpace(strings.TrimPrefix(cell, "\ufeff")) == name
}

// cell returns the text of column i of the row, and whether it means NULL.
func (f *file) cell(i int) (text string, null bool) {
	if uint(i) >= uint(len(f.scanner.cells)) {
		return "", true
	}
	text = f.scanner.cells[i]
	return text, text == f.cfg.Null && (!f.scanner.isQuoted(i) || text == "" && f.quotesAll)
}

func (f *file) errorAt(i int, err error) error {
	return f.named(f.scanner.errorAt(i, err))
}

func (f *file) headerError(i int, err error) error {
	return f.named(&Error{Line: f.headerLine, Column: i + 1, Err: err})
}

func (f *file) named(e *Error) error {
	if e.Column > 0 && e.Column <= len(f.header) {
		e.Name = f.header[e.Column-1]
	}
	return e
}
