package sqlstore

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/ashlar.git/zipper"
	"example.com/ashlar.git/zipper/sqlstore"
)

type (
	employee struct{ Title string }
	graded   struct {
		Title string
		Grade int
	}
)

func plainSQL(t *testing.T, e *engine) {
	name := newTableName()
	s := open[int](t, e, sqlstore.Config[employee]{Table: name, KeyColumns: []string{"id"}})
	for i, title := range []string{"manager", "director", "general manager"} {
		merge(t, s, day(i+1), map[int]employee{7: {title}})
	}
	const at = "'2024-01-02 00:00:00.000000'"
	rows := e.query(t, "SELECT id, title, version FROM "+name+" WHERE valid_from <= "+at+" AND valid_to > "+at)
	require.Equal(t, []string{"7|director|2"}, rows)
	require.Equal(t, []string{"general manager"}, e.query(t, "SELECT title FROM "+name+" WHERE valid_to = '9999-12-31 00:00:00.000000'"))
	require.Empty(t, e.query(t, "SELECT * FROM "+name+"_facts"), "the versions imply every snapshot")
}

func newField(t *testing.T, e *engine) {
	name := newTableName()
	older := open[string](t, e, sqlstore.Config[employee]{Table: name})
	merge(t, older, day(1), map[string]employee{"ann": {"a"}, "bob": {"b"}})
	apply(t, older, zipper.Event[string, employee]{Key: "ann", Value: employee{"a"}, At: day(2)})

	newer := open[string](t, e, sqlstore.Config[graded]{Table: name})
	require.Equal(t, zipper.Changes{Updated: 1, Unchanged: 1}, merge(t, newer, day(3), map[string]graded{"ann": {"a", 5}, "bob": {"b", 0}}))
	want := []string{"a|NULL", "a|5", "b|NULL"}
	query := "SELECT title, grade FROM " + name + " ORDER BY title, version"
	require.Equal(t, want, e.query(t, query))

	for _, s := range []*sqlstore.Store[string, employee]{older, open[string](t, e, sqlstore.Config[employee]{Table: name})} {
		_, err := s.Merge(t.Context(), day(4), rowsOf(map[string]employee{"ann": {"x"}}), anyLoss)
		require.ErrorIs(t, err, sqlstore.ErrSchema)
		require.ErrorContains(t, err, `"grade"`)
		require.Equal(t, employee{"a"}, asOf(t, s, day(4))["ann"], "it may still read")
	}
	require.Equal(t, want, e.query(t, query))

	e.exec(t, "ALTER TABLE "+name+" DROP COLUMN grade")
	e.exec(t, "ALTER TABLE "+name+"_facts DROP COLUMN grade")
	merge(t, older, day(4), map[string]employee{"ann": {"x"}})
	e.exec(t, "ALTER TABLE "+name+" ADD COLUMN by_hand bigint")
	require.ErrorIs(t, older.DeletePortion(t.Context(), "ann", day(1), day(2)), sqlstore.ErrSchema)
}

func openError[K comparable, V any](t *testing.T, e *engine, cfg sqlstore.Config[V]) error {
	_, err := sqlstore.Open[K](t.Context(), e.db, cfg)
	return err
}

func refusedOpens(t *testing.T, e *engine) {
	name := newTableName()
	cfg := sqlstore.Config[employee]{Table: name, Dialect: e.dialect}
	merge(t, open[string](t, e, cfg), day(1), map[string]employee{"ann": {}})
	require.ErrorIs(t, openError[int](t, e, cfg), sqlstore.ErrSchema)
	require.ErrorIs(t, openError[string](t, e, sqlstore.Config[struct{ Title int }]{Table: name}), sqlstore.ErrSchema)
	require.ErrorIs(t, openError[string](t, e, sqlstore.Config[employee]{Table: name, KeyColumns: []string{"id"}}), sqlstore.ErrSchema)
	require.ErrorIs(t, openError[zipper.Tuple](t, e, sqlstore.Config[int]{}), sqlstore.ErrNoTable)
	require.ErrorContains(t, openError[*int](t, e, sqlstore.Config[int]{}), "can be NULL")
	require.ErrorContains(t, openError[employee](t, e, sqlstore.Config[employee]{}), `"title"`)
	require.ErrorContains(t, openError[int](t, e, sqlstore.Config[struct{ A, b int }]{}), "unexported")
	require.ErrorContains(t, openError[int](t, e, sqlstore.Config[int]{Dialect: "Oracle"}), "Oracle")
	if e.isMySQL() {
		latin := connect(t, e.dialect, e.driver, e.source+"?charset=latin1")
		require.ErrorContains(t, openError[int](t, latin, sqlstore.Config[int]{}), "utf8mb4")
	}

	e.exec(t, "UPDATE "+name+"_meta SET format = 2")
	require.ErrorContains(t, openError[string](t, e, cfg), "format 2")
	e.exec(t, "DROP TABLE "+name)
	require.ErrorContains(t, openError[string](t, e, cfg), "is gone")

	e.exec(t, "CREATE TABLE sales_facts (id bigint)")
	require.ErrorContains(t, openError[int](t, e, sqlstore.Config[int]{Table: "sales"}), "in the way")
	require.ErrorContains(t, openError[int](t, e, sqlstore.Config[int]{Table: "sales_facts"}), "a history table?")
}

// recordOf takes names and texts in turn.
func recordOf(t *testing.T, pairs ...string) zipper.Record {
	cells := map[string]string{}
	for i := 0; i < len(pairs); i += 2 {
		cells[pairs[i]] = pairs[i+1]
	}
	record, err := zipper.NewRecord(cells)
	require.NoError(t, err)
	return record
}

func recordColumns(t *testing.T, e *engine) {
	ctx, cfg := t.Context(), sqlstore.Config[zipper.Record]{Table: newTableName()}
	s, reader := open[int](t, e, cfg), open[int](t, e, cfg)
	columns := func() []string {
		names, err := open[int](t, e, cfg).Columns(ctx)
		require.NoError(t, err)
		return names
	}
	// Its second column comes after some rows have been staged.
	const n = 50
	narrow, wide := recordOf(t, "a", "1"), recordOf(t, "A", "1", "b", "2")
	widening := numbered(n, func(key int) zipper.Record { return map[bool]zipper.Record{true: narrow, false: wide}[key < n-1] })
	junk := numbered(1, func(int) zipper.Record { return recordOf(t, "junk", "x") })

	changes, err := s.Merge(ctx, day(1), junk, zipper.MergeOptions{DryRun: true})
	require.NoError(t, err)
	require.Equal(t, zipper.Changes{Inserted: 1}, changes)
	_, err = s.Merge(ctx, day(1), rowsOf(map[int]zipper.Record{}), zipper.MergeOptions{})
	require.ErrorIs(t, err, zipper.ErrMassDelete)
	require.ErrorIs(t, openError[zipper.Tuple](t, e, cfg), sqlstore.ErrNoTable)
	require.Empty(t, asOf(t, reader, day(1)))

	_, err = s.Merge(ctx, day(1), widening, anyLoss)
	require.NoError(t, err)
	first := asOf(t, reader, day(1))
	require.Equal(t, []string{`{a: "1", b: NULL}`, `{a: "1", b: "2"}`}, []string{first[0].String(), first[n-1].String()})

	_, err = s.Merge(ctx, day(2), junk, zipper.MergeOptions{})
	require.ErrorIs(t, err, zipper.ErrMassDelete)
	_, err = s.Apply(ctx,
		zipper.Event[int, zipper.Record]{Value: recordOf(t, "junk", "x"), At: day(2)}, zipper.Event[int, zipper.Record]{At: day(2)})
	require.ErrorIs(t, err, zipper.ErrConflict)
	require.Equal(t, []string{"a", "b"}, columns())

	// The event with the new column comes after a batch of others.
	events := make([]zipper.Event[int, zipper.Record], 600)
	for i := range events {
		events[i] = zipper.Event[int, zipper.Record]{Key: n + i, At: day(2), Deleted: true}
	}
	events = append(events, zipper.Event[int, zipper.Record]{Value: recordOf(t, "c", ""), At: day(2)})
	require.Equal(t, zipper.Changes{Updated: 1}, apply(t, s, events...))
	value, _, err := reader.Get(ctx, 0, day(2))
	require.NoError(t, err)
	require.Equal(t, `{a: NULL, b: NULL, c: ""}`, value.String(), "a store that was open sees the new column")
	require.Equal(t, []string{"a", "b", "c"}, columns())
}

// wideRecords has about as many columns as MySQL's rows can hold, and copies them from store to store.
func wideRecords(t *testing.T, e *engine) {
	var pairs []string
	for i := range 190 {
		pairs = append(pairs, fmt.Sprint("column", i), strings.Repeat("x", i))
	}
	from, to := open[int](t, e, sqlstore.Config[zipper.Record]{}), open[int](t, e, sqlstore.Config[zipper.Record]{})
	for n, record := range []zipper.Record{recordOf(t, pairs...), recordOf(t, pairs[:len(pairs)-2]...)} {
		merge(t, from, day(n+1), map[int]zipper.Record{1: record})
		_, err := to.Merge(t.Context(), day(n+1), from.Current(t.Context()), anyLoss)
		require.NoError(t, err)
		require.True(t, record.Equal(asOf(t, to, day(n+1))[1]))
	}
}

// goldenFacts made testdata/format1.sql.
func goldenFacts(t *testing.T, h history[string, graded]) {
	merge(t, h, day(1), map[string]graded{"ann": {"manager", 1}, "bob": {"clerk", 1}, "cat": {"clerk", 1}})
	merge(t, h, day(2), map[string]graded{"ann": {"manager", 2}, "bob": {"clerk", 1}})
	merge(t, h, day(5), map[string]graded{"ann": {"manager", 3}, "bob": {"buyer", 1}})
	apply(t, h, zipper.Event[string, graded]{Key: "bob", At: day(7), Seq: 1 << 63, Deleted: true})
	require.NoError(t, h.SetPortion(t.Context(), "dan", graded{"temp", 1}, day(6), day(8)))
	_, err := h.Prune(t.Context(), day(3))
	require.NoError(t, err)
}

// storedFormat opens tables as the first release wrote them. Never change its files.
func storedFormat(t *testing.T, e *engine) {
	for _, name := range []string{"format1-" + strings.ToLower(string(e.dialect)), "format1"} {
		script, err := os.ReadFile(fmt.Sprintf("testdata/%s.sql", name))
		require.NoError(t, err)
		for statement := range strings.Lines(string(script)) {
			e.exec(t, statement)
		}
	}
	cfg := sqlstore.Config[graded]{KeyColumns: []string{"name"}, Equal: func(a, b graded) bool { return a.Title == b.Title }}
	table, fresh := newHistory[string](t, nil, cfg), open[string](t, e, cfg)
	cfg.Table = "golden"
	golden := open[string](t, e, cfg)
	goldenFacts(t, table)
	goldenFacts(t, fresh)
	require.Equal(t, versionsOf(t, table), versionsOf(t, golden))

	// These bring out what only the side tables know.
	for _, h := range []history[string, graded]{table, fresh, golden} {
		merge(t, h, day(4), map[string]graded{"ann": {"director", 1}, "cat": {"clerk", 1}})
		apply(t, h,
			zipper.Event[string, graded]{Key: "bob", At: day(7), Seq: 1}, zipper.Event[string, graded]{Key: "dan", At: day(6), Seq: 9})
		require.Equal(t, versionsOf(t, table), versionsOf(t, h))
	}
}
