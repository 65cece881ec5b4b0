package sqlstore

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"fmt"
)

// A transaction is one of the store's own, or a savepoint in the caller's. Its own
// are plain statements on one connection, since database/sql can neither start
// SQLite's as a writer nor keep MySQL's temporary tables across a commit.
type transaction struct {
	session
	conn      *sql.Conn // nil if it is the caller's
	temporary []table
	release   []fragment // of locks that outlast it
	plan      plan
	committed bool
}

const savepoint = "SAVEPOINT zipper_load"

// open starts a transaction about the table with this name. Unless it fails, close must follow.
func (t *transaction) open(db *sql.DB, name string) (err error) {
	t.prepared, t.plan = map[string]*sql.Stmt{}, asBefore
	if t.callers != nil {
		return t.run(savepoint)
	}
	if t.conn, err = db.Conn(t.ctx); err != nil {
		return fmt.Errorf("sqlstore: %w", err)
	}
	if t.db = t.conn; t.ddlCommits {
		// Adding a column commits, and so frees the lock row. This lock outlasts that.
		lock := sqlf("CONCAT('zipper', CRC32(CONCAT(DATABASE(), '.', %s)))", t.text(name))
		err, t.release = t.exec(sqlf("DO GET_LOCK(%s, 1e6)", lock)), []fragment{sqlf("DO RELEASE_LOCK(%s)", lock)}
	}
	if err == nil {
		err = t.run(t.begin)
	}
	if err != nil {
		t.close() // a statement that is cancelled may still have run
	}
	return err
}

// Settings of PostgreSQL's planner. Its statistics lag behind a load, and it keeps
// plans from when a table was small, so left to itself it can take quadratic time.
var (
	plannerSettings = [...]string{"enable_nestloop", "enable_hashjoin", "enable_mergejoin", "plan_cache_mode", "jit"}

	forWholeTables = plan{"off", "on", "on", "force_custom_plan", "off"}
	forBatches     = plan{"on", "off", "off", "force_custom_plan", "off"}
	asBefore       = plan{"DEFAULT", "DEFAULT", "DEFAULT", "DEFAULT", "DEFAULT"}
)

type plan [len(plannerSettings)]string

// steer holds the planner to p until the load ends.
func (t *transaction) steer(p plan) error {
	if t.name != PostgreSQL || t.plan == p {
		return nil
	}
	statements := ""
	for i, name := range plannerSettings {
		statements += "SET LOCAL " + name + " TO " + p[i] + ";"
	}
	t.plan = p
	return t.run(statements)
}

func (t *transaction) commit() error {
	if err := cmp.Or(t.dropTemporaries(), t.steer(asBefore)); err != nil {
		return err
	}
	if err := t.ctx.Err(); err != nil {
		return fmt.Errorf("sqlstore: %w", err)
	}
	t.ctx = context.WithoutCancel(t.ctx) // or the caller could not tell whether the load took effect
	statement := "COMMIT"
	if t.callers != nil {
		statement = "RELEASE " + savepoint
	}
	err := t.run(statement)
	t.committed = err == nil
	return err
}

func (t *transaction) dropTemporaries() error {
	t.closeStatements()
	for _, temporary := range t.temporary {
		if err := t.run(t.dropTemp + temporary.quoted); err != nil {
			return err
		}
	}
	return nil
}

// close undoes what is not committed. If it cannot, it makes sure that nobody else commits it.
func (t *transaction) close() {
	_ = t.wait() // only a load that has failed already leaves a statement running
	t.ctx = context.WithoutCancel(t.ctx)
	var err error
	if !t.committed {
		err = t.rollBack()
	}
	if t.callers != nil {
		if err != nil {
			_ = t.callers.Rollback() // the load's own error is the one to report
		}
		return
	}
	if err == nil {
		err = t.exec(t.release...)
	}
	if err != nil && t.name != SQLite { // SQLite has rolled back by itself, and its database may live in the connection
		_ = t.conn.Raw(func(any) error { return driver.ErrBadConn }) // keeps it out of the pool
	}
	_ = t.conn.Close() // fails only if that has closed it
}

func (t *transaction) rollBack() error {
	t.closeStatements()
	statements := []string{"ROLLBACK"}
	if t.callers != nil {
		statements = []string{"ROLLBACK TO " + savepoint, "RELEASE " + savepoint}
	}
	if err := t.run(statements...); err != nil || !t.ddlCommits {
		return err
	}
	return t.dropTemporaries() // MySQL's outlive a rollback
}
