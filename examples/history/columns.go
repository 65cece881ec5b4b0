package main

import (
	"encoding/json"
	"slices"
	"strings"
	"time"

	"example.com/ashlar.git/zipper/sqlstore"
)

// A source is the file of a snapshot. It is kept in the snapshot's note, so that
// asof can print the columns that the table had then.
type source struct {
	File    string   `json:"file"`
	Columns []string `json:"columns"`
}

func (s source) note() string {
	note, _ := json.Marshal(s) // strings always encode
	return string(note)
}

func sourceOf(snapshot sqlstore.Snapshot) (s source) {
	if json.Unmarshal([]byte(snapshot.Note), &s) != nil {
		return source{File: snapshot.Note} // another program merged it
	}
	return s
}

// headerAt returns the columns of the snapshot that holds at this time, or of the first.
func (c *call) headerAt(history *store, at time.Time) ([]string, error) {
	all, err := history.Snapshots(c.ctx)
	if err != nil {
		return nil, err
	}
	var header []string
	for i, snapshot := range all {
		if i == 0 || !snapshot.At.After(at) {
			header = sourceOf(snapshot).Columns
		}
	}
	if header == nil {
		return c.allColumns(history)
	}
	return header, nil
}

// allColumns returns the key's columns, and every other that the table has ever had.
func (c *call) allColumns(history *store) ([]string, error) {
	values, err := history.Columns(c.ctx)
	return append(history.KeyColumns(), values...), err
}

func indexFold(names []string, name string) int {
	return slices.IndexFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
}

// findColumn finds a key column as csvio does: in any letter case, or else with other spaces, hyphens and underscores.
func findColumn(names []string, name string) int {
	if i := indexFold(names, name); i >= 0 {
		return i
	}
	bare := func(name string) string {
		return strings.Join(strings.Fields(strings.NewReplacer("_", "", "-", "").Replace(strings.ToUpper(name))), "")
	}
	return slices.IndexFunc(names, func(other string) bool { return strings.EqualFold(bare(other), bare(name)) })
}

// sameColumns reports whether given names the columns of key, in any order.
func sameColumns(key, given []string) bool {
	return len(key) == len(given) && !slices.ContainsFunc(key, func(name string) bool { return findColumn(given, name) < 0 })
}

// unusedName returns name, with a prefix if the data has a column of that name.
func unusedName(columns []string, name string) string {
	for indexFold(columns, name) >= 0 {
		name = "history_" + name
	}
	return name
}
