package bench

import (
	"context"
	"database/sql"
	"flag"
	"fmt"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	_ "modernc.org/sqlite"

	"example.com/ashlar.git/internal/integration/servers"
	"example.com/ashlar.git/zipper"
	"example.com/ashlar.git/zipper/sqlstore"
)

var zipperSQLKeys = flag.Int("sqlkeys", 50_000, "the keys in a snapshot of BenchmarkZipperSQL: a multiple of 500")

type (
	zipperSQLValue struct {
		Name, Title string
		Salary      int64
		Score       float64
	}
	zipperSQLRow   = zipper.Row[int64, zipperSQLValue]
	zipperSQLEvent = zipper.Event[int64, zipperSQLValue]
	zipperSQLStore = sqlstore.Store[int64, zipperSQLValue]
)

func zipperSQLDay(n int) time.Time { return time.Date(2024, 1, 1+n, 0, 0, 0, 0, time.UTC) }

// zipperSQLSnapshot returns a day's rows, in order of key. Each day 2% differ; a tenth of those are another key.
func zipperSQLSnapshot(day int) []zipperSQLRow {
	rows := make([]zipperSQLRow, *zipperSQLKeys)
	for i, name := range randomStrings(1, len(rows), 16) {
		changes := int64((day + 49 - i%50) / 50)
		rows[i] = zipperSQLRow{Key: int64(i) << 16, Value: zipperSQLValue{name, "engineer", int64(i) + changes, float64(i) / 8}}
		if i/50%10 == 0 {
			rows[i].Key += changes
		}
	}
	return rows
}

func BenchmarkZipperSQL(b *testing.B) {
	b.Run("db=SQLite", func(b *testing.B) {
		zipperSQLCompare(b, sqlstore.SQLite, "sqlite", filepath.Join(b.TempDir(), "bench.db")+"?_pragma=synchronous(off)")
	})
	for _, engine := range []struct {
		dialect sqlstore.Dialect
		start   func(testing.TB) *servers.SQLServer
	}{{sqlstore.PostgreSQL, servers.PostgreSQL}, {sqlstore.MariaDB, servers.MariaDB}, {sqlstore.MySQL, servers.MySQL}} {
		b.Run("db="+string(engine.dialect), func(b *testing.B) {
			server := engine.start(b)
			zipperSQLCompare(b, engine.dialect, server.Driver, server.NewDatabase(b))
		})
	}
}

// zipperSQLPair is a store and a hand-written history in one database.
type zipperSQLPair struct {
	store  *zipperSQLStore
	byHand zipperSQLByHand
}

func zipperSQLCompare(b *testing.B, dialect sqlstore.Dialect, driver, source string) {
	db, err := sql.Open(driver, source)
	require.NoError(b, err)
	defer func() { require.NoError(b, db.Close()) }()
	tables := 0
	newPair := func(b *testing.B) (p zipperSQLPair) {
		tables++
		p.byHand = zipperSQLByHand{db, dialect, fmt.Sprint("by_hand", tables)}
		p.byHand.create(b)
		p.store, err = sqlstore.Open[int64](b.Context(), db,
			sqlstore.Config[zipperSQLValue]{Table: fmt.Sprint("store", tables), KeyColumns: []string{"id"}})
		require.NoError(b, err)
		return p
	}
	first, size := zipperSQLSnapshot(0), "/keys="+sizeName(*zipperSQLKeys)
	firstLoad := func(merge func(zipperSQLPair, *testing.B, int, []zipperSQLRow) int) func(*testing.B) {
		return func(b *testing.B) {
			for b.Loop() {
				b.StopTimer()
				p := newPair(b)
				b.StartTimer()
				require.Equal(b, len(first), merge(p, b, 0, first))
			}
			perItem(b, len(first))
		}
	}
	compare(b, "op=first-load"+size, ours(firstLoad(zipperSQLPair.mergeOurs)), peer("by-hand", firstLoad(zipperSQLPair.mergeByHand)))

	p := newPair(b)
	require.Equal(b, p.mergeByHand(b, 0, first), p.mergeOurs(b, 0, first))
	if dialect == sqlstore.PostgreSQL { // as it would overnight
		_, err := db.Exec(fmt.Sprintf("VACUUM ANALYZE store%d, by_hand%[1]d", tables))
		require.NoError(b, err)
	}
	compare(b, "op=merge"+size, ours(zipperSQLNights(p.mergeOurs)), peer("by-hand", zipperSQLNights(p.mergeByHand)).beatBy(0.9))
	if driver != "mysql" || *zipperSQLKeys > 50_000 { // two databases are enough for the report
		p.compareReads(b, first)
		p.compareApply(b, first)
	}
}

func (p zipperSQLPair) mergeOurs(b *testing.B, day int, rows []zipperSQLRow) (opened int) {
	changes, err := p.store.Merge(context.Background(), zipperSQLDay(day), zipper.Rows(rows), zipper.MergeOptions{})
	require.NoError(b, err)
	return changes.Inserted + changes.Updated
}

func (p zipperSQLPair) mergeByHand(b *testing.B, day int, rows []zipperSQLRow) (opened int) {
	return p.byHand.merge(b, day, rows)
}

// zipperSQLNights merges one day after another, across rounds.
func zipperSQLNights(merge func(*testing.B, int, []zipperSQLRow) int) func(*testing.B) {
	day := 0
	return func(b *testing.B) {
		for b.Loop() {
			b.StopTimer()
			day++
			rows := zipperSQLSnapshot(day)
			b.StartTimer()
			require.Equal(b, len(rows)/50, merge(b, day, rows))
		}
		perItem(b, *zipperSQLKeys)
	}
}

// compareReads asks about the first day, whose rows are known.
func (p zipperSQLPair) compareReads(b *testing.B, first []zipperSQLRow) {
	ctx, at, atText := context.Background(), zipperSQLDay(0), zipperSQLTime(0)
	summing := func(rows []zipperSQLRow, work func(*testing.B) int64) func(*testing.B) {
		var want int64
		for _, r := range rows {
			want += r.Value.Salary
		}
		return func(b *testing.B) {
			for b.Loop() {
				require.Equal(b, want, work(b))
			}
			perItem(b, len(rows))
		}
	}
	all := p.byHand.sql("SELECT id, name, title, salary, score FROM HISTORY WHERE valid_from <= ? AND valid_to > ? ORDER BY id")
	compare(b, "op=AsOf", ours(summing(first, func(b *testing.B) (sum int64) {
		for r, err := range p.store.AsOf(ctx, at) {
			if sum += r.Value.Salary; err != nil {
				b.Fatal(err)
			}
		}
		return sum
	})), peer("by-hand", summing(first, func(b *testing.B) int64 { return p.byHand.sum(b, all, atText, atText) })))

	asked, keys := make([]zipperSQLRow, 500), make([]int64, 500)
	for i, n := range randomUint64s(2, len(keys)) {
		asked[i] = first[n%uint64(len(first))]
		keys[i] = asked[i].Key
	}
	one := p.byHand.sql("SELECT id, name, title, salary, score FROM HISTORY WHERE id = ? AND valid_from <= ? AND valid_to > ?")
	oneByOne := peer("by-hand", summing(asked, func(b *testing.B) (sum int64) {
		for _, key := range keys {
			sum += p.byHand.sum(b, one, key, atText, atText)
		}
		return sum
	}))
	compare(b, "op=Get", ours(summing(asked, func(b *testing.B) (sum int64) {
		for _, key := range keys {
			value, _, err := p.store.Get(ctx, key, at)
			require.NoError(b, err)
			sum += value.Salary
		}
		return sum
	})), oneByOne)
	times, values, found := slices.Repeat([]time.Time{at}, len(keys)), make([]zipperSQLValue, len(keys)), make([]bool, len(keys))
	compare(b, "op=GetMany", ours(summing(asked, func(b *testing.B) (sum int64) {
		require.NoError(b, p.store.GetMany(ctx, keys, times, values, found))
		for _, value := range values {
			sum += value.Salary
		}
		return sum
	})), oneByOne)
}

// compareApply feeds events that each change a key, later than all before them.
func (p zipperSQLPair) compareApply(b *testing.B, first []zipperSQLRow) {
	feeding := func(batch int, sent *int, apply func(*testing.B, []zipperSQLEvent)) func(*testing.B) {
		return func(b *testing.B) {
			events := make([]zipperSQLEvent, batch)
			for b.Loop() {
				for i := range events {
					*sent++
					r := first[*sent*7919%len(first)]
					r.Value.Salary = -int64(*sent)
					events[i] = zipperSQLEvent{Key: r.Key, Value: r.Value, At: zipperSQLDay(9999).Add(time.Duration(*sent) * time.Second)}
				}
				apply(b, events)
			}
			perItem(b, batch)
		}
	}
	var sentOurs, sentByHand int
	for _, batch := range []int{1, 1000} {
		compare(b, "op=Apply/events="+sizeName(batch), ours(feeding(batch, &sentOurs, func(b *testing.B, events []zipperSQLEvent) {
			changes, err := p.store.Apply(context.Background(), events...)
			require.NoError(b, err)
			require.Equal(b, batch, changes.Inserted+changes.Updated)
		})), peer("by-hand", feeding(batch, &sentByHand, p.byHand.apply)))
	}
}
