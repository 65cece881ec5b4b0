package csvio

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// lineEnd is the bytes that line ends are made of.
const lineEnd = "\r\n"

// A scanner reads rows. It splits a line without quotes itself, and leaves any other
// row to encoding/csv, keeping its bytes for what that package drops: which cells
// were quoted, and the CR of a CRLF inside one.
type scanner struct {
	source    *tap
	csv       *csv.Reader
	separator string

	line   int // on which the row starts
	cells  []string
	quoted []bool // empty if no cell is
}

// A tap hands on its input a line at a time, so that its reader takes no more than
// one row, and keeps what it has handed on.
type tap struct {
	in    *bufio.Reader
	row   []byte
	given int // bytes of the row
	lines int // line ends read
}

// extend adds a line to the row.
func (t *tap) extend() error {
	for start := len(t.row); ; {
		part, err := t.in.ReadSlice('\n')
		switch t.row = append(t.row, part...); {
		case err == nil:
			t.lines++
			return nil
		case isEnd(err) && len(t.row) > start:
			return nil
		case !errors.Is(err, bufio.ErrBufferFull):
			return err
		}
	}
}

// Read gives LF for every line end. That may be CR CR LF, where CRLF was written in text mode on Windows.
func (t *tap) Read(p []byte) (int, error) {
	if t.given == len(t.row) {
		if err := t.extend(); err != nil {
			return 0, err
		}
	}
	if text := bytes.TrimRight(t.row[t.given:], lineEnd); len(text) > 0 {
		n := copy(p, text)
		t.given += n
		return n, nil
	}
	t.given = len(t.row)
	return copy(p, "\n"), nil
}

func newScanner(in io.Reader, separator rune, linesBefore int) *scanner {
	s := &scanner{source: &tap{in: bufio.NewReaderSize(in, 32<<10), lines: linesBefore}, separator: string(separator)}
	s.csv = csv.NewReader(s.source)
	s.csv.Comma, s.csv.FieldsPerRecord, s.csv.ReuseRecord = separator, -1, true
	return s
}

// scan reads the next row, or returns io.EOF. An empty line is one empty cell.
func (s *scanner) scan() error {
	source := s.source
	source.row, source.given, s.line, s.cells, s.quoted = source.row[:0], 0, source.lines+1, s.cells[:0], s.quoted[:0]
	if err := source.extend(); err != nil {
		return err
	}
	if bytes.IndexByte(source.row, '"') < 0 {
		s.split(string(bytes.TrimRight(source.row, lineEnd)))
	} else if err := s.parse(); err != nil {
		return err
	}
	if !utf8.Valid(source.row) {
		return s.errorAt(slices.IndexFunc(s.cells, func(cell string) bool { return !utf8.ValidString(cell) }), ErrEncoding)
	}
	return nil
}

func (s *scanner) split(line string) {
	for i := strings.Index(line, s.separator); i >= 0; i = strings.Index(line, s.separator) {
		s.cells, line = append(s.cells, line[:i]), line[i+len(s.separator):]
	}
	s.cells = append(s.cells, line)
	for i := 0; s.csv.TrimLeadingSpace && i < len(s.cells); i++ {
		s.cells[i] = strings.TrimLeftFunc(s.cells[i], unicode.IsSpace)
	}
}

func (s *scanner) parse() error {
	cells, err := s.csv.Read()
	s.cells = append(s.cells, cells...)
	if syntax, ok := errors.AsType[*csv.ParseError](err); ok {
		return s.errorAt(len(cells), fmt.Errorf(`%w; a cell with a " in it must be quoted, and the " doubled`, syntax.Err))
	} else if err == nil {
		s.restoreQuoted(s.source.row)
	}
	return err
}

// restoreQuoted walks the bytes of a row that has been parsed.
func (s *scanner) restoreQuoted(raw []byte) {
	for i, cell := range s.cells {
		if s.csv.TrimLeadingSpace {
			raw = bytes.TrimLeftFunc(raw, unicode.IsSpace)
		}
		width, quoted := len(cell), len(raw) > 0 && raw[0] == '"'
		if quoted {
			width = 0
			for width < len(raw) && raw[width] == '"' { // a doubled quote reads as two quoted runs
				width += bytes.IndexByte(raw[width+1:], '"') + 2
			}
			if text := raw[1 : width-1]; bytes.IndexByte(text, '\r') >= 0 {
				s.cells[i] = strings.ReplaceAll(string(text), `""`, `"`)
			}
		}
		s.quoted = append(s.quoted, quoted)
		raw = raw[min(len(raw), width+len(s.separator)):]
	}
}

// learnSpacing takes the row for the header. If it is typed as in "id, name", the
// spaces before a cell belong to the separator throughout the file.
func (s *scanner) learnSpacing() {
	spaced := filled(s.cells[1:]) > 0 && !unicode.IsSpace(s.csv.Comma)
	for i := 1; i < len(s.cells); i++ {
		spaced = spaced && (s.cells[i] == "" || s.cells[i][0] == ' ' && !s.isQuoted(i))
	}
	s.csv.TrimLeadingSpace = spaced
}

func (s *scanner) isQuoted(i int) bool { return i < len(s.quoted) && s.quoted[i] }

// errorAt places err at cell i of the row, which may be past its end, or at the whole row if i is -1.
func (s *scanner) errorAt(i int, err error) *Error {
	line := s.line
	for _, cell := range s.cells[:max(0, min(i, len(s.cells)))] {
		line += strings.Count(cell, "\n")
	}
	return &Error{Line: line, Column: i + 1, Err: err}
}

// isEnd does not take a source's failure that wraps io.EOF for the end of the file.
func isEnd(err error) bool { return err == io.EOF } //nolint:errorlint // that is the point

func isBlank(cell string) bool { return strings.TrimSpace(cell) == "" }

// filled counts the cells that are not blank.
func filled(cells []string) (n int) {
	for _, cell := range cells {
		if !isBlank(cell) {
			n++
		}
	}
	return n
}
