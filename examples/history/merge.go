package main

import (
	"database/sql"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"example.com/ashlar.git/zipper"
	"example.com/ashlar.git/zipper/csvio"
)

// A merger is a call of the merge command.
type merger struct {
	*call
	at      *time.Time
	options zipper.MergeOptions
	csv     csvio.Config
	decoder transform.Transformer
}

func merge(c *call) error {
	m := &merger{call: c, at: c.timeFlag("at", "the `time` at which the table held these rows"), decoder: transform.Nop}
	c.flags.Func("key", "the `columns` that identify a row, with commas between; needed the first time", listFlag(&m.csv.Key))
	c.flags.Func("max-deleted", "the `share` of keys that may vanish, once more than ten do: 0.1 by default, 1 for any", m.setMaxDeleted)
	c.flags.BoolVar(&m.options.DryRun, "dry-run", false, "check and count, but change nothing")
	c.flags.Func("ignore", "`columns` to leave out, such as the time of the export", listFlag(&m.csv.Ignore))
	c.flags.Func("encoding", "the `name` of the file's encoding if it is not Unicode, such as windows-1252 or gbk", m.setEncoding)
	c.flags.Func("separator", "the `character` between cells, or \"tab\"; by default whichever fits the header", m.setSeparator)
	c.flags.StringVar(&m.csv.Null, "null", "", "the `text` of a NULL cell; empty by default")
	c.flags.BoolVar(&m.csv.PadShortRows, "pad-short-rows", false, "read the cells that a short row lacks as NULL")
	c.flags.IntVar(&m.csv.SkipLines, "skip-lines", 0, "the `number` of lines above the header, if it is not found")
	files, err := c.parse("at")
	if err != nil {
		return err
	}
	if len(files) != 1 {
		return usagef("merge takes one file, or - for standard input, and got %d", len(files))
	}
	if files[0] == "-" {
		return m.merge("standard input", c.stdin)
	}
	file, err := os.Open(files[0])
	if err != nil {
		return err
	}
	return errors.Join(m.merge(filepath.Base(files[0]), file), file.Close())
}

func listFlag(list *[]string) func(string) error {
	return func(text string) error {
		for name := range strings.SplitSeq(text, ",") {
			*list = append(*list, strings.TrimSpace(name))
		}
		return nil
	}
}

func (m *merger) setMaxDeleted(text string) error {
	number, percent := strings.CutSuffix(text, "%")
	if percent {
		number += "e-2"
	}
	share, err := strconv.ParseFloat(number, 64)
	if err != nil || !(share >= 0 && share <= 1) {
		return errors.New("want a share from 0 to 1, such as 0.25 or 25%")
	}
	m.options.MaxDeleted = max(share, math.SmallestNonzeroFloat64) // the library reads 0 as its default
	return nil
}

func (m *merger) setEncoding(name string) error {
	encoding, err := htmlindex.Get(name)
	if err != nil {
		return errors.New("want a name such as windows-1252, latin1, gbk, shift_jis or utf-16le")
	}
	if encoding != unicode.UTF8 { // whose decoder would hide the bad bytes that csvio reports
		m.decoder = encoding.NewDecoder()
	}
	return nil
}

func (m *merger) setSeparator(text string) error {
	if text == "tab" || text == `\t` {
		text = "\t"
	}
	if utf8.RuneCountInString(text) != 1 {
		return errors.New(`want one character, or "tab"`)
	}
	m.csv.Separator, _ = utf8.DecodeRuneInString(text)
	return nil
}

func (m *merger) merge(name string, in io.Reader) error {
	db, err := connect(m.db, !m.options.DryRun)
	if err != nil {
		return err
	}
	changes, err := m.load(db, name, in)
	if fault, ok := errors.AsType[*csvio.Error](err); ok {
		err = fault // its line says more than a count of rows
	}
	if err != nil {
		return errors.Join(fmt.Errorf("%s was not merged: %w", name, err), db.Close())
	}
	counts := fmt.Sprintf("%d inserted, %d updated, %d deleted, %d unchanged",
		changes.Inserted, changes.Updated, changes.Deleted, changes.Unchanged)
	if m.options.DryRun {
		counts += " (a dry run: nothing was changed)"
	}
	fmt.Fprintln(m.stdout, counts)
	return db.Close()
}

func (m *merger) load(db *sql.DB, name string, in io.Reader) (changes zipper.Changes, err error) {
	key, earlier, err := m.recall()
	if err != nil {
		return changes, err
	}
	meter := newProgress(m.stderr, in)
	reader, err := csvio.NewReader[zipper.Tuple, zipper.Record](transform.NewReader(meter, unicode.BOMOverride(m.decoder)), m.csv)
	if err != nil {
		return changes, err
	}
	header, isNew := reader.Header(), key == nil
	for i, part := range m.csv.Key { // the first file decides how the key is spelled
		if column := findColumn(header, part); isNew {
			key = append(key, header[column])
		} else if !strings.EqualFold(header[column], key[i]) {
			header[column] = key[i]
		}
	}
	history, err := m.open(db, key)
	if err != nil {
		return changes, err
	}
	changes, err = history.WithNote(source{name, header}.note()).Merge(m.ctx, *m.at, meter.watch(reader.Rows()), m.options)
	if meter.clear(); err == nil && earlier != nil {
		m.warn("new columns", header, earlier)
		m.warn("columns that are gone, and so NULL", earlier, header)
	}
	return changes, err
}

// recall settles the key. If the history exists, it returns its key and the header at the snapshot's time.
func (m *merger) recall() (key, header []string, err error) {
	err = m.withHistory(func(history *store) (err error) {
		key = history.KeyColumns()
		header, err = m.headerAt(history, *m.at)
		return err
	})
	switch {
	case errors.Is(err, errNoHistory) && m.csv.Key == nil:
		return nil, nil, usagef("a new history needs --key")
	case errors.Is(err, errNoHistory):
		return nil, nil, nil
	case err != nil:
		return nil, nil, err
	case m.csv.Key != nil && !sameColumns(key, m.csv.Key):
		return nil, nil, fmt.Errorf("the history's key is %q; use that, or start another history with --table", strings.Join(key, ","))
	}
	m.csv.Key = key
	return key, header, nil
}

func (m *merger) warn(what string, these, others []string) {
	if names := slices.DeleteFunc(slices.Clone(these), func(name string) bool { return indexFold(others, name) >= 0 }); len(names) > 0 {
		fmt.Fprintf(m.stderr, "history: %s: %s\n", what, strings.Join(names, ", "))
	}
}
