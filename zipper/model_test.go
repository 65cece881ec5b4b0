package zipper_test

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"time"

	"example.com/ashlar.git/zipper"
)

type (
	table   = zipper.Table[int, int]
	version = zipper.Version[int, int]
	event   = zipper.Event[int, int]
	row     = zipper.Row[int, int]
	change  = zipper.Change[int, int]
)

const (
	absent  = -1
	forever = math.MaxInt32
)

var epoch = time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)

// day counts from the epoch.
func day(n int) time.Time {
	if n == forever {
		return zipper.Forever
	}
	return epoch.AddDate(0, 0, n)
}

type (
	eventID  struct{ key, at, seq int }
	instants map[int]map[int]int // by key, then day, or the reverse; the value may be absent
)

// A model keeps every fact as it was given, and derives the history from the definition.
type model struct {
	equal       func(a, b int) bool
	snapshots   instants // by day
	events      map[eventID]int
	corrections instants // by key
	horizon     int
}

func newModel(equal func(a, b int) bool) *model {
	if equal == nil {
		equal = func(a, b int) bool { return a == b }
	}
	return &model{equal: equal, snapshots: instants{}, events: map[eventID]int{}, corrections: instants{}, horizon: -1}
}

func (m *model) clone() *model {
	c := *m
	c.snapshots, c.events = maps.Clone(m.snapshots), maps.Clone(m.events)
	return &c
}

// facts returns the winning state of key on each day that has a fact.
func (m *model) facts(key int) map[int]int {
	states, highest := map[int]int{}, map[int]int{}
	for at, rows := range m.snapshots {
		states[at] = absent
		if value, ok := rows[key]; ok {
			states[at] = value
		}
	}
	for id, value := range m.events {
		if id.key == key && id.seq >= highest[id.at] {
			states[id.at], highest[id.at] = value, id.seq
		}
	}
	maps.Copy(states, m.corrections[key])
	return states
}

func (m *model) state(key, at int) int {
	latest, state := -1, absent
	for when, value := range m.facts(key) {
		if when <= at && when > latest {
			latest, state = when, value
		}
	}
	return state
}

func (m *model) history(key int) (versions []version) {
	facts, previous := m.facts(key), absent
	for _, at := range slices.Sorted(maps.Keys(facts)) {
		value := facts[at]
		if previous != absent && value != absent && m.equal(previous, value) {
			versions[len(versions)-1].Value = value
		} else {
			if previous != absent {
				versions[len(versions)-1].To = day(at)
			}
			if value != absent {
				versions = append(versions, version{Key: key, Value: value, From: day(at), To: zipper.Forever, Number: len(versions) + 1})
			}
		}
		previous = value
	}
	kept := slices.DeleteFunc(versions, func(v version) bool { return !v.To.After(day(m.horizon)) })
	return append([]version(nil), kept...) // nil if empty, as from slices.Collect
}

// count adds the step from one state to another to changes, and returns its kind, if it is one.
func (m *model) count(changes *zipper.Changes, before, after int) zipper.ChangeKind {
	switch {
	case before == absent && after == absent:
	case before == absent:
		changes.Inserted++
		return zipper.Inserted
	case after == absent:
		changes.Deleted++
		return zipper.Deleted
	case !m.equal(before, after):
		changes.Updated++
		return zipper.Updated
	default:
		changes.Unchanged++
	}
	return 0
}

func (m *model) portion(key, value, from, to int) {
	written := map[int]int{from: value}
	for at := range m.facts(key) {
		if from < at && at < to {
			written[at] = value
		}
	}
	if to != forever {
		written[to] = m.state(key, to)
	}
	if m.corrections[key] == nil {
		m.corrections[key] = map[int]int{}
	}
	maps.Copy(m.corrections[key], written)
}

func (m *model) erase(key int) {
	for _, rows := range m.snapshots {
		delete(rows, key)
	}
	maps.DeleteFunc(m.events, func(id eventID, _ int) bool { return id.key == key })
	delete(m.corrections, key)
}

func eventOf(id eventID, value int) event {
	return event{Key: id.key, Value: value, At: day(id.at), Seq: uint64(id.seq), Deleted: value == absent}
}

// byKey sorts by key alone, and so keeps the order in which a key's versions came.
func byKey(versions []version) []version {
	slices.SortStableFunc(versions, func(a, b version) int { return cmp.Compare(a.Key, b.Key) })
	return versions
}
func versionOn(versions []version, at int) (version, bool) {
	for _, v := range versions {
		if !day(at).Before(v.From) && day(at).Before(v.To) {
			return v, true
		}
	}
	return version{}, false
}

func shown(versions []version, at int) int {
	if v, ok := versionOn(versions, at); ok {
		return v.Value
	}
	return absent
}
