package sqlstore

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"sort"
	"time"

	"example.com/ashlar.git/zipper"
	"example.com/ashlar.git/zipper/internal/timeline"
)

// Get returns the value of the version of key that holds at this time, and whether
// there is one. It is one descent of the primary key.
func (s *Store[K, V]) Get(ctx context.Context, key K, at time.Time) (V, bool, error) {
	v, found, err := s.VersionAt(ctx, key, at)
	return v.Value, found, err
}

// VersionAt is [Store.Get] for the whole version, with its period and number.
func (s *Store[K, V]) VersionAt(ctx context.Context, key K, at time.Time) (version zipper.Version[K, V], found bool, err error) {
	in, sh, when := s.reader(ctx), s.shape.Load(), instant(at)
	cells, err := sh.lookFor(&key)
	if cells == nil {
		return version, false, err
	}
	next := search{where: sqlf("%s AND h.valid_to > %s", in.equals("h", sh.keys, cells), in.time(when)), limit: " LIMIT 1"}
	err = s.find(in, next, func(v *zipper.Version[K, V], _ row) error {
		if found = timeline.Clamp(v.From) <= when; found {
			version = *v
		}
		return nil
	})
	return version, found, err
}

// GetMany is the as-of join: it sets values[i] and found[i] to Get(keys[i], at[i]),
// all from one state of the table, and reads each key's versions once. It panics
// if another slice is shorter than keys.
func (s *Store[K, V]) GetMany(ctx context.Context, keys []K, at []time.Time, values []V, found []bool) error {
	n := len(keys)
	if min(len(at), len(values), len(found)) < n {
		panic(fmt.Sprintf("sqlstore: %d times, %d values and %d flags for %d keys", len(at), len(values), len(found), n))
	}
	clear(values[:n])
	clear(found[:n])
	var (
		sh          = s.shape.Load()
		distinct    []row
		asked       = map[string][]int{} // for each key, its places in keys by time
		first, last = timeline.Forever, timeline.Never
	)
	for i := range keys {
		cells, err := sh.lookFor(&keys[i])
		if err != nil {
			return err
		} else if cells == nil {
			continue
		}
		id := sh.keyID(cells)
		if asked[id] = append(asked[id], i); len(asked[id]) == 1 {
			distinct = append(distinct, cells)
		}
		first, last = min(first, instant(at[i])), max(last, instant(at[i]))
	}
	for _, places := range asked {
		slices.SortFunc(places, func(i, j int) int { return at[i].Compare(at[j]) })
	}
	in := s.reader(ctx)
	if s.tx == nil && len(distinct) > 1 {
		tx, err := s.db.BeginTx(ctx, &sql.TxOptions{Isolation: sql.LevelRepeatableRead, ReadOnly: true})
		if err != nil {
			return fmt.Errorf("sqlstore: %w", err)
		}
		defer tx.Rollback() //nolint:errcheck // it wrote nothing
		in.db, in.prepared = tx, map[string]*sql.Stmt{}
	}
	for among := range in.among("h", sh.keys, distinct) {
		where := sqlf("%s AND h.valid_to > %s AND h.valid_from <= %s", among, in.time(first), in.time(last))
		err := s.find(in, search{where: where}, func(v *zipper.Version[K, V], r row) error {
			places := asked[sh.keyID(r)]
			reach := func(t time.Time) int {
				return sort.Search(len(places), func(j int) bool { return instant(at[places[j]]) >= timeline.Clamp(t) })
			}
			for _, i := range places[reach(v.From):reach(v.To)] {
				values[i], found[i] = v.Value, true
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}
