package sqlstore_test

import (
	"context"
	"database/sql"
	"fmt"
	"log"
	"time"

	"example.com/ashlar.git/zipper"
	"example.com/ashlar.git/zipper/sqlstore"
)

type Employee struct {
	Title   string
	Manager *string // NULL if nil
}

// To run this, import a driver, such as modernc.org/sqlite.
func Example() {
	ctx := context.Background()
	db, err := sql.Open("sqlite", "staff.db")
	if err != nil {
		log.Fatal(err)
	}
	staff, err := sqlstore.Open[string](ctx, db, sqlstore.Config[Employee]{Table: "staff", KeyColumns: []string{"name"}})
	if err != nil {
		log.Fatal(err)
	}

	year := func(n int) time.Time { return time.Date(n, 1, 1, 0, 0, 0, 0, time.UTC) }
	for n, title := range map[int]string{2010: "manager", 2013: "director", 2016: "general manager"} { // in any order
		rows := zipper.Rows([]zipper.Row[string, Employee]{{Key: "ann", Value: Employee{Title: title}}})
		if _, err := staff.Merge(ctx, year(n), rows, zipper.MergeOptions{}); err != nil {
			log.Fatal(err)
		}
	}

	for version, err := range staff.History(ctx, "ann") {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(version.Number, version.Value.Title, version.From.Year(), version.To.Year())
	}
}

// A feed's offset commits with its events, so that a crash neither loses nor repeats any.
func ExampleStore_WithTx() {
	var (
		ctx    = context.Background()
		db     *sql.DB                           // from sql.Open
		staff  *sqlstore.Store[string, Employee] // from sqlstore.Open
		events []zipper.Event[string, Employee]  // from the feed, up to
		offset int64
	)
	commit := func() error {
		tx, err := db.BeginTx(ctx, nil)
		if err != nil {
			return err
		}
		defer tx.Rollback() //nolint:errcheck // does nothing after Commit
		if _, err := staff.WithTx(tx).Apply(ctx, events...); err != nil {
			return err
		}
		if _, err := tx.ExecContext(ctx, "UPDATE feed SET position = ?", offset); err != nil {
			return err
		}
		return tx.Commit()
	}
	if err := commit(); err != nil {
		log.Fatal(err)
	}
}
