package csvio

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"
)

// A printer writes rows. It is here because a csv.Writer cannot be told to quote a
// cell, which is what tells "" from NULL.
type printer struct {
	out           io.Writer
	separator     string
	special       [256]bool // bytes that call for quotes
	plainIntegers bool      // whether no integer can be taken for NULL or hold the separator
	buffer        []byte
}

const flushSize = 32 << 10

func newPrinter(out io.Writer, cfg *Config) *printer {
	w := &printer{out: out, separator: string(cmp.Or(cfg.Separator, ','))}
	w.plainIntegers = !strings.ContainsAny(w.separator+cfg.Null, "-0123456789")
	for _, b := range []byte{'"', '\r', '\n', w.separator[0]} {
		w.special[b] = true
	}
	return w
}

// cell writes text, in quotes if it needs them or quote is set.
func (w *printer) cell(text string, quote bool) {
	for i := 0; i < len(text) && !quote; i++ {
		quote = w.special[text[i]] && (text[i] != w.separator[0] || strings.HasPrefix(text[i:], w.separator))
	}
	if quote {
		w.buffer = append(append(append(w.buffer, '"'), strings.ReplaceAll(text, `"`, `""`)...), '"')
	} else {
		w.buffer = append(w.buffer, text...)
	}
	w.buffer = append(w.buffer, w.separator...)
}

// integer writes n without making a string of it, unless it may need quotes.
func (w *printer) integer(n int64) bool {
	if w.plainIntegers {
		w.buffer = append(strconv.AppendInt(w.buffer, n, 10), w.separator...)
	}
	return w.plainIntegers
}

// endRow ends a row of at least one cell.
func (w *printer) endRow() error {
	if w.buffer = append(w.buffer[:len(w.buffer)-len(w.separator)], '\n'); len(w.buffer) < flushSize {
		return nil
	}
	return w.flush()
}

func (w *printer) flush() error {
	_, err := w.out.Write(w.buffer)
	if w.buffer = w.buffer[:0]; err != nil {
		return fmt.Errorf("csvio: %w", err)
	}
	return nil
}
