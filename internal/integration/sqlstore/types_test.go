package sqlstore

import (
	"database/sql"
	"errors"
	"math"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"github.com/stretchr/testify/require"

	"example.com/ashlar.git/zipper"
	"example.com/ashlar.git/zipper/sqlstore"
)

type (
	everyKey struct {
		Text   string
		Digest [2]byte
		Number uint64
		Ratio  float64
		Flag   bool
		When   time.Time
	}
	everyValue struct {
		Small  int8
		Large  int64
		Count  uint64
		Share  float32
		Exact  float64
		Active bool
		Hired  time.Time
		Left   *time.Time
		Nick   sql.NullString
		Photo  []byte
		Host   netip.Addr
		Visits map[string][]time.Time
	}
)

func everyType(t *testing.T, e *engine) {
	largest := uint64(math.MaxUint64)
	if e.dialect == sqlstore.SQLite {
		largest = math.MaxInt64
	}
	gap := time.Date(2024, 3, 10, 2, 30, 0, 1000, time.UTC) // no such time in New York
	rows := map[everyKey]everyValue{
		{}:                    {},
		{Number: largest - 1}: {Photo: []byte{}, Nick: sql.NullString{Valid: true}, Visits: map[string][]time.Time{}, Exact: 5e-324},
		{Number: largest}:     {Count: largest - 1, Large: math.MaxInt64, Exact: 0.1 + 1e-17},
		{"é", [2]byte{0xff, 0}, largest, 0.1, true, gap}: {
			-128, math.MinInt64, largest, 0.1, math.MaxFloat64, true, gap, &zipper.Forever, sql.NullString{String: "x", Valid: true},
			[]byte{0, 0xff, '\\', '"'}, netip.MustParseAddr("::1"), map[string][]time.Time{"a": {day(1)}},
		},
	}
	sources := []string{e.source}
	if e.isMySQL() {
		sources = append(sources, e.source+"?parseTime=true&loc=America%2FNew_York&interpolateParams=true")
	} else if e.dialect == sqlstore.PostgreSQL {
		sources = append(sources, e.source+"&default_query_exec_mode=simple_protocol")
	}
	for _, source := range sources {
		s := open[everyKey](t, connect(t, e.dialect, e.driver, source), sqlstore.Config[everyValue]{})
		merge(t, s, gap, rows)
		require.Equal(t, zipper.Changes{Unchanged: len(rows)}, merge(t, s, gap.Add(time.Hour), rows))
		require.Equal(t, rows, asOf(t, s, gap))
		for key, value := range rows {
			value.Small++
			changes := apply(t, s, zipper.Event[everyKey, everyValue]{Key: key, Value: value, At: gap.Add(time.Minute)})
			require.Equal(t, zipper.Changes{Updated: 1}, changes)
			versions := collect(t, s.History(t.Context(), key))
			require.Len(t, versions, 3)
			require.Equal(t, []any{gap, rows[key], value}, []any{versions[0].From, versions[0].Value, versions[1].Value})
		}
	}
}

// nearlyEqual checks that the database's comparison misses no difference, and invents none.
func nearlyEqual(t *testing.T, e *engine) {
	s := open[string](t, e, sqlstore.Config[everyValue]{})
	for i, value := range []everyValue{
		{}, {Photo: []byte{}}, {Photo: []byte{0}}, {Photo: []byte{0, 0}}, {Large: 1 << 60}, {Large: 1<<60 + 1},
		{Count: 1 << 60}, {Count: 1<<60 + 1},
		{Exact: 1}, {Exact: math.Nextafter(1, 2)}, {Hired: day(1)}, {Hired: day(1).Add(time.Microsecond)}, {Left: new(time.Time)}, {},
	} {
		require.Zero(t, merge(t, s, day(i+1), map[string]everyValue{"k": value}).Unchanged, "%+v", value)
	}
	fine := everyValue{Hired: day(1).Add(999).In(time.FixedZone("", 3600)), Exact: math.Copysign(0, -1)}
	for range 2 {
		apply(t, s, zipper.Event[string, everyValue]{Key: "k", Value: fine, At: day(20)})
	}
	require.Equal(t, zipper.Changes{Unchanged: 1}, merge(t, s, day(21), map[string]everyValue{"k": {Hired: day(1)}}))
}

// keptOrRefused checks that a value comes back, or else that the databases in refusers refuse it by name.
func keptOrRefused[V any](t *testing.T, e *engine, value V, refusers ...sqlstore.Dialect) {
	t.Helper()
	s, table := open[string](t, e, sqlstore.Config[V]{Columns: []string{"odd"}}), newTable[string, V](t, nil)
	_, err := s.Merge(t.Context(), day(1), rowsOf(map[string]V{"k": value}), anyLoss)
	_, applyErr := s.Apply(t.Context(), zipper.Event[string, V]{Key: "k", Value: value, At: day(2)})
	if slices.Contains(refusers, e.dialect) {
		require.Regexp(t, `column "odd".*key "k"`, err)
		require.Regexp(t, `column "odd".*key "k"`, applyErr)
		require.Empty(t, versionsOf(t, s))
		return
	}
	require.NoError(t, errors.Join(err, applyErr))
	merge(t, inMemory[string, V]{table}, day(1), asOf(t, s, day(1)))
	require.Equal(t, zipper.Changes{Unchanged: 1}, merge(t, inMemory[string, V]{table}, day(2), map[string]V{"k": value}))
	require.Equal(t, zipper.Changes{Unchanged: 1}, merge(t, s, day(3), map[string]V{"k": value}))
}

func unstorableValues(t *testing.T, e *engine) {
	const sqlite, postgres, mysql, maria = sqlstore.SQLite, sqlstore.PostgreSQL, sqlstore.MySQL, sqlstore.MariaDB
	keptOrRefused(t, e, math.NaN(), sqlite, mysql, maria)
	keptOrRefused(t, e, math.Inf(1), mysql, maria)
	keptOrRefused(t, e, uint64(1<<63), sqlite)
	keptOrRefused(t, e, "a\x00b", postgres)
	keptOrRefused(t, e, "\xff", postgres, mysql, maria)
	keptOrRefused(t, e, strings.Repeat("long", 1<<19))
	keptOrRefused(t, e, zipper.Forever.AddDate(1, 0, 0), sqlite, postgres, mysql, maria)
	keptOrRefused(t, e, map[string]any{"n": 1}, sqlite, postgres, mysql, maria)
}

func oddKeys(t *testing.T, e *engine) {
	ctx, floats := t.Context(), open[float64](t, e, sqlstore.Config[struct{}]{})
	_, err := floats.Merge(ctx, day(1), rowsOf(map[float64]struct{}{math.NaN(): {}}), anyLoss)
	require.ErrorContains(t, err, "NaN")
	_, err = floats.Merge(ctx, day(1), zipper.Rows([]zipper.Row[float64, struct{}]{{Key: math.Copysign(0, -1)}, {Key: 0}}), anyLoss)
	require.ErrorIs(t, err, zipper.ErrDuplicateKey)
	merge(t, floats, day(1), map[float64]struct{}{1: {}, 2: {}})
	require.Equal(t, zipper.Changes{Inserted: 1, Deleted: 1, Unchanged: 1}, merge(t, floats, day(2), map[float64]struct{}{2: {}, 3: {}}))
	_, found, err := floats.Get(ctx, math.NaN(), day(1))
	require.NoError(t, err)
	require.False(t, found)

	// MySQL sorts by the first 1,024 bytes unless it has an index.
	texts, long := open[string](t, e, sqlstore.Config[int]{}), strings.Repeat("😀", 759)
	var versions []zipper.Version[string, int]
	for i := range 4 {
		versions = append(versions, zipper.Version[string, int]{Key: long + "ab"[i%2:][:1], Value: i, From: day(1 + i/2), To: day(2 + i/2)})
	}
	require.NoError(t, texts.Import(ctx, source(versions, nil)))
	changes := collect(t, texts.Diff(ctx, day(1), day(2)))
	require.Equal(t, []any{2, 0, 2, 1, 3}, []any{len(changes), changes[0].Before, changes[0].After, changes[1].Before, changes[1].After})
	require.Equal(t, 2, versionsOf(t, texts)[long+"b"][1].Number)
	_, err = texts.Apply(ctx, zipper.Event[string, int]{Key: long + "ab", At: day(9)})
	require.Equal(t, e.isMySQL(), err != nil && strings.Contains(err.Error(), "a key longer than 760"), err)
}

func oddNames(t *testing.T, e *engine) {
	names := []string{
		"select", `a "b" c`, "`d`", "e'f", "?", "$1 %s", "--", "g;h", "ünï 名", "version", "Valid_To", "version_", "xmin", "zipper_row",
	}
	header, err := zipper.NewHeader(names...)
	require.NoError(t, err)
	record := func(text string) zipper.Record {
		return header.Record(slices.Repeat([]zipper.Cell{{Text: text}}, len(names))...)
	}
	cfg := sqlstore.Config[zipper.Record]{Table: "Order by \"x\" `y` 'z' ? %d", KeyColumns: []string{"from", "valid_from"}}
	s, key := open[zipper.Tuple](t, e, cfg), zipper.NewTuple("'", `"`)
	merge(t, s, day(1), map[zipper.Tuple]zipper.Record{key: record("A")})
	apply(t, s, zipper.Event[zipper.Tuple, zipper.Record]{Key: key, Value: record("C"), At: day(3)})
	merge(t, s, day(2), map[zipper.Tuple]zipper.Record{key: record("B")})
	require.NoError(t, s.Withdraw(t.Context(), day(2)))
	_, err = s.Prune(t.Context(), day(2))
	require.NoError(t, err)

	reopened := open[zipper.Tuple](t, e, sqlstore.Config[zipper.Record]{Table: cfg.Table})
	require.Equal(t, cfg.KeyColumns, reopened.KeyColumns())
	versions := versionsOf(t, reopened)[key]
	require.Len(t, versions, 2)
	require.Equal(t, []string{record("A").String(), record("C").String()}, []string{versions[0].Value.String(), versions[1].Value.String()})

	tooLong := []sqlstore.Config[int]{{Table: strings.Repeat("t", 55)}, {Table: newTableName(), Columns: []string{strings.Repeat("é", 65)}}}
	for _, cfg := range tooLong {
		_, err = sqlstore.Open[int](t.Context(), e.db, cfg)
		require.Equal(t, e.dialect != sqlstore.SQLite, err != nil && strings.Contains(err.Error(), "longer than"), err)
	}
}
