package csvio

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"
)

// A scanner reads rows with encoding/csv. It keeps each row's bytes too, for what
// that package drops: which cells were quoted, and the CR of a CRLF inside one.
type scanner struct {
	csv         *csv.Reader
	unread      bytes.Buffer // what csv has taken from the input and not yet returned
	linesBefore int

	cells  []string
	quoted []bool // empty if no cell is
}

func newScanner(in io.Reader, separator rune, linesBefore int) *scanner {
	s := &scanner{linesBefore: linesBefore}
	s.csv = csv.NewReader(io.TeeReader(in, &s.unread))
	s.csv.Comma, s.csv.FieldsPerRecord, s.csv.ReuseRecord = separator, -1, true
	return s
}

// scan reads the next row, or returns io.EOF.
func (s *scanner) scan() (err error) {
	start := s.csv.InputOffset()
	if s.cells, err = s.csv.Read(); err != nil {
		if syntax, ok := errors.AsType[*csv.ParseError](err); ok {
			cause := fmt.Errorf(`%w; a cell with a " in it must be quoted, and the " doubled`, syntax.Err)
			return &Error{Line: s.linesBefore + syntax.StartLine, Column: len(s.cells) + 1, Err: cause}
		}
		return err
	}
	raw := s.unread.Next(int(s.csv.InputOffset() - start))
	if !utf8.Valid(raw) {
		return s.errorAt(slices.IndexFunc(s.cells, func(cell string) bool { return !utf8.ValidString(cell) }), ErrEncoding)
	}
	if s.quoted = s.quoted[:0]; bytes.IndexByte(raw, '"') >= 0 {
		s.restoreQuoted(raw)
	}
	return nil
}

// restoreQuoted walks the bytes of a row that has been parsed.
func (s *scanner) restoreQuoted(raw []byte) {
	for bytes.HasPrefix(raw, []byte("\n")) || bytes.HasPrefix(raw, []byte("\r\n")) { // empty lines before the row
		raw = raw[1:]
	}
	for i, cell := range s.cells {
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
		raw = raw[min(len(raw), width+utf8.RuneLen(s.csv.Comma)):]
	}
}

func (s *scanner) isQuoted(i int) bool { return i < len(s.quoted) && s.quoted[i] }

// errorAt places err at cell i of the row, which may be past its end, or at the whole row if i is -1.
func (s *scanner) errorAt(i int, err error) *Error {
	line, _ := s.csv.FieldPos(max(0, min(i, len(s.cells)-1)))
	return &Error{Line: s.linesBefore + line, Column: i + 1, Err: err}
}

// isEnd does not take a source's failure that wraps io.EOF for the end of the file.
func isEnd(err error) bool { return err == io.EOF }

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
