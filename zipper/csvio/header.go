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
	"unicode/utf8"
)

// maxTitleLines is how many lines that are not blank may come before the header.
const maxTitleLines = 50

// A line is a row of the file whose separator is not yet known.
type line struct {
	number int
	text   string
}

// cells returns the trimmed cells of the line, as far as it parses.
func (l line) cells(separator rune) []string {
	parser := csv.NewReader(strings.NewReader(strings.TrimRight(l.text, lineEnd)))
	parser.Comma = separator
	cells, _ := parser.Read() // the scanner reports the fault if this proves to be the header
	for i, cell := range cells {
		cells[i] = strings.TrimSpace(cell)
	}
	return cells
}

// A lineReader reads the top of a file.
type lineReader struct {
	in         *bufio.Reader
	separators []rune
	read       int // lines
}

// followQuotes reports whether a quoted cell is open at the end of text, given whether one was at its
// start, and finds the CRs outside quotes. Only a quote after a separator opens a cell, so a title may mention 5" disks.
func (r *lineReader) followQuotes(text string, open bool) (stillOpen bool, returns []int) {
	mayOpen := true
	for i, c := range strings.TrimRight(text, lineEnd) {
		if c == '\r' && !open {
			returns = append(returns, i)
		}
		toggles := c == '"' && (open || mayOpen)
		open, mayOpen = open != toggles, toggles || c == '\ufeff' || c == '\r' || slices.Contains(r.separators, c)
	}
	return open, returns
}

// next returns the next line, and those after it while a quoted cell is open.
func (r *lineReader) next() (line, error) {
	var text strings.Builder
	first := r.read + 1
	for open := true; open; r.read++ {
		part, err := r.in.ReadString('\n')
		if err != nil && (!isEnd(err) || part == "" && text.Len() == 0) {
			return line{}, err
		}
		if part == "" {
			break
		}
		text.WriteString(part)
		open, _ = r.followQuotes(part, r.read >= first)
	}
	l := line{first, text.String()}
	if first == 1 {
		l.text = strings.TrimLeft(l.text, "\ufeff")
		if _, returns := r.followQuotes(l.text, false); len(returns) > 0 { // many lines, with CR for their ends
			lines := []byte(l.text)
			for _, i := range returns {
				lines[i] = '\n'
			}
			r.in, r.read = bufio.NewReader(io.MultiReader(bytes.NewReader(lines), r.in)), 0
			return r.next()
		}
	}
	return l, nil
}

// findHeader returns a scanner that is about to read the header: the first line
// that has all the key columns under one of the separators.
func findHeader(in io.Reader, key []string, cfg *Config) (*scanner, error) {
	separators := []rune{',', ';', '\t', '|'}
	if cfg.Separator != 0 {
		separators = []rune{cfg.Separator}
	}
	var titles []line
	for lines := (lineReader{in: bufio.NewReader(in), separators: separators}); len(titles) <= maxTitleLines; {
		l, err := lines.next()
		if isEnd(err) {
			break
		} else if err != nil {
			return nil, fmt.Errorf("csvio: %w", err)
		}
		if l.number <= cfg.SkipLines || strings.Trim(l.text, string(separators)+"\" \r\n") == "" {
			continue
		}
		if !utf8.ValidString(l.text) {
			return nil, &Error{Line: l.number, Err: ErrEncoding}
		}
		separator, err := separatorOf(l, key, separators)
		if err != nil {
			return nil, err
		}
		if separator != 0 {
			return newScanner(io.MultiReader(strings.NewReader(l.text), lines.in), separator, l.number-1), checkTitles(titles, l, separator)
		}
		titles = append(titles, l)
	}
	if len(titles) == 0 {
		return nil, &Error{Line: 1, Err: errors.New("the file is empty: it has no header")}
	}
	cause := fmt.Errorf("found no header with the key columns %q; the file starts %.200q", key, strings.TrimSpace(titles[0].text))
	return nil, &Error{Line: titles[0].number, Err: cause}
}

// separatorOf returns the separator under which l has the key columns, or 0.
func separatorOf(l line, key []string, separators []rune) (found rune, err error) {
	var header []string
	for _, separator := range separators {
		cells := l.cells(separator)
		if slices.ContainsFunc(key, func(name string) bool { return find(cells, name) < 0 }) {
			continue
		}
		// Trimming can make one cell of "id<tab>".
		if len(header) > 1 && len(cells) > 1 {
			return 0, &Error{Line: l.number, Err: fmt.Errorf("%w: it may be %q or %q; set Separator", ErrSeparator, found, separator)}
		}
		if len(cells) > len(header) {
			found, header = separator, cells
		}
	}
	return found, nil
}

// checkTitles refuses to skip a line that could be data, as when a file was sorted with its header:
// one with as many cells as the header has names, and text in most of them.
func checkTitles(titles []line, header line, separator rune) error {
	names := filled(header.cells(separator))
	for _, title := range titles {
		if cells := title.cells(separator); len(cells) >= names && filled(cells) > names/2 {
			cause := fmt.Errorf("this may be a row, but the header is on line %d; remove it, or set SkipLines", header.number)
			return &Error{Line: title.number, Err: cause}
		}
	}
	return nil
}
