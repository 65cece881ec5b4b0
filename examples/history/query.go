package main

import (
	"encoding/csv"
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"

	"example.com/ashlar.git/zipper"
	"example.com/ashlar.git/zipper/csvio"
)

// query runs a command that takes no operands on a history that exists.
func (c *call) query(use func(*store) error, required ...string) error {
	operands, err := c.parse(required...)
	if err != nil {
		return err
	}
	if len(operands) > 0 {
		return usagef("%s takes only flags, and got %q", c.flags.Name(), operands[0])
	}
	return c.withHistory(use)
}

func asOf(c *call) error {
	at := c.timeFlag("at", "the `time` to look at; by default, after every snapshot")
	all := c.flags.Bool("all-columns", false, "print every column that the table has ever had")
	return c.query(func(history *store) error {
		header, err := c.headerAt(history, *at)
		if *all {
			header, err = c.allColumns(history)
		}
		if err != nil {
			return err
		}
		return csvio.WriteRows(c.stdout, history.AsOf(c.ctx, *at), csvio.Config{Key: history.KeyColumns(), Columns: header})
	})
}

func export(c *call) error {
	var cfg csvio.Config
	c.flags.BoolVar(&cfg.EmptyOpenEnd, "empty-open-end", false, "leave the end of an open version empty, not 9999-12-31")
	c.flags.BoolVar(&cfg.InclusiveEnd, "inclusive-end", false, "end a version on its last day, as Hive does, not on the day after")
	return c.query(func(history *store) error { return c.writeVersions(history, history.All(c.ctx), cfg) })
}

func show(c *call) error {
	parts, err := c.parse()
	if err != nil {
		return err
	}
	return c.withHistory(func(history *store) error {
		if key := history.KeyColumns(); len(parts) != len(key) {
			return usagef("show takes one value for each key column: %s", strings.Join(key, ", "))
		}
		key := zipper.NewTuple(parts...)
		return c.writeVersions(history, func(yield func(version, error) bool) {
			found := false
			for v, err := range history.History(c.ctx, key) {
				if found = true; !yield(v, err) {
					return
				}
			}
			if !found {
				yield(version{}, fmt.Errorf("the history has no key %v", key))
			}
		}, csvio.Config{})
	})
}

type version = zipper.Version[zipper.Tuple, zipper.Record]

func (c *call) writeVersions(history *store, versions iter.Seq2[version, error], cfg csvio.Config) (err error) {
	if cfg.Columns, err = c.allColumns(history); err != nil {
		return err
	}
	cfg.Key, cfg.NumberColumn = history.KeyColumns(), unusedName(cfg.Columns, "version")
	cfg.FromColumn, cfg.ToColumn = unusedName(cfg.Columns, "valid_from"), unusedName(cfg.Columns, "valid_to")
	return csvio.WriteVersions(c.stdout, versions, cfg)
}

// diff prints a line for each cell that differs, and at least one for each key.
func diff(c *call) error {
	from, to := c.timeFlag("from", "the first `time`"), c.timeFlag("to", "the second `time`; by default, after every snapshot")
	return c.query(func(history *store) error {
		// A csv.Writer keeps its first error for the end.
		out, header := csv.NewWriter(c.stdout), history.KeyColumns()
		for _, name := range []string{"change", "column", "before", "after"} {
			header = append(header, unusedName(header, name))
		}
		_ = out.Write(header)
		for change, err := range history.Diff(c.ctx, *from, *to) {
			if err != nil {
				return err
			}
			for _, cells := range changedCells(change) {
				_ = out.Write(slices.Concat(change.Key.Parts(), []string{change.Kind.String()}, cells))
			}
		}
		out.Flush()
		return out.Error()
	}, "from")
}

func changedCells(change zipper.Change[zipper.Tuple, zipper.Record]) (changed [][]string) {
	present := change.After
	if change.Kind == zipper.Deleted {
		present = change.Before
	}
	for name := range present.All() {
		before, had := change.Before.Get(name)
		if after, has := change.After.Get(name); before != after || had != has {
			changed = append(changed, []string{name, before, after})
		}
	}
	if changed == nil {
		return [][]string{{"", "", ""}}
	}
	return changed
}

func snapshots(c *call) error {
	return c.query(func(history *store) error {
		all, err := history.Snapshots(c.ctx)
		if err != nil {
			return err
		}
		lines := [][]string{{"at", "file"}}
		for _, snapshot := range all {
			lines = append(lines, []string{snapshot.At.Format(time.RFC3339Nano), sourceOf(snapshot).File})
		}
		return csv.NewWriter(c.stdout).WriteAll(lines)
	})
}

func withdraw(c *call) error {
	at := c.timeFlag("at", "the `time` of the snapshot")
	return c.query(func(history *store) error { return history.Withdraw(c.ctx, *at) }, "at")
}
