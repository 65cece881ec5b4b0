package sqlstore

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"time"
)

// An executor is a *sql.DB, *sql.Conn or *sql.Tx.
type executor interface {
	ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
	PrepareContext(ctx context.Context, query string) (*sql.Stmt, error)
}

// A session runs the statements of one call.
type session struct {
	*dialect
	ctx      context.Context
	db       executor
	callers  *sql.Tx              // db, if it is the caller's transaction
	prepared map[string]*sql.Stmt // nil unless db is one connection
	running  chan error           // the result of the statements that start began, if any
}

const (
	worthPreparing = 100 // values in a statement; one that long is likely to come again
	maxPrepared    = 16
	busyTimeout    = time.Minute
)

// prepare returns f's text, and its prepared statement if it should have one.
func (s *session) prepare(f fragment) (text string, stmt *sql.Stmt, err error) {
	if s.prepared == nil || len(f.args) < worthPreparing {
		return s.render(f), nil, nil
	}
	if stmt = s.prepared[f.text]; stmt == nil {
		if len(s.prepared) == maxPrepared {
			s.closeStatements()
		}
		if stmt, err = s.db.PrepareContext(s.ctx, s.render(f)); err == nil {
			s.prepared[f.text] = stmt
		}
	}
	return "", stmt, err
}

func (s *session) closeStatements() {
	for _, stmt := range s.prepared {
		_ = stmt.Close() // fails only with the connection, which the next statement reports
	}
	clear(s.prepared)
}

// try runs a statement, and again while SQLite is busy: unlike a server, it does
// not wait by default. In the caller's transaction waiting could be a deadlock.
func (s *session) try(statement func() error) error {
	for pause, waited := time.Millisecond, time.Duration(0); ; pause = min(2*pause, 50*time.Millisecond) {
		start, err := time.Now(), statement()
		switch {
		case err == nil:
			return nil
		case s.ctx.Err() != nil:
			return fmt.Errorf("sqlstore: %w", s.ctx.Err()) // some drivers say only "interrupted"
		case s.callers != nil || !isBusy(err) || waited > busyTimeout:
			return fmt.Errorf("sqlstore: %w", err)
		}
		time.Sleep(pause)
		waited += time.Since(start)
	}
}

// count runs a statement, and returns how many rows it wrote.
func (s *session) count(f fragment) (n int, err error) {
	err = s.try(func() error {
		var result sql.Result
		text, stmt, err := s.prepare(f)
		if stmt != nil {
			result, err = stmt.ExecContext(s.ctx, f.args...)
		} else if err == nil {
			result, err = s.db.ExecContext(s.ctx, text, f.args...)
		}
		if err != nil {
			return err
		}
		affected, err := result.RowsAffected()
		n = int(affected)
		return err
	})
	return n, err
}

// exec runs statements until one fails.
func (s *session) exec(statements ...fragment) error {
	for _, f := range statements {
		if _, err := s.count(f); err != nil {
			return err
		}
	}
	return nil
}

// start is exec in the background, unless the caller may use the connection
// meanwhile. Nothing but start may follow it before [session.wait].
func (s *session) start(statements []fragment) error {
	if s.callers != nil {
		return s.exec(statements...)
	}
	if err := s.wait(); err != nil {
		return err
	}
	result := make(chan error, 1)
	s.running = result
	go func() { result <- s.exec(statements...) }()
	return nil
}

func (s *session) wait() (err error) {
	if s.running != nil {
		err, s.running = <-s.running, nil
	}
	return err
}

// run is exec for statements that bind nothing.
func (s *session) run(statements ...string) error {
	for _, text := range statements {
		if _, err := s.count(fragment{text: text}); err != nil {
			return err
		}
	}
	return nil
}

// errEnough ends [session.each] without an error.
var errEnough = errors.New("enough rows")

// each visits the rows of a query, which return cols. The row is reused, and the
// session can run nothing else meanwhile.
func (s *session) each(query fragment, cols []column, visit func(row) error) error {
	var rows *sql.Rows
	err := s.try(func() error {
		text, stmt, err := s.prepare(query)
		if stmt != nil {
			rows, err = stmt.QueryContext(s.ctx, query.args...)
		} else if err == nil {
			rows, err = s.db.QueryContext(s.ctx, text, query.args...)
		}
		return err
	})
	if err != nil {
		return err
	}
	defer rows.Close() //nolint:errcheck // Err reports what went wrong in reading
	r, receivers, targets := make(row, len(cols)), make([]receiver, len(cols)), make([]any, len(cols))
	for i := range cols {
		receivers[i], targets[i] = receiver{cols[i].Column, &r[i]}, &receivers[i]
	}
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return fmt.Errorf("sqlstore: %w", err)
		}
		if err := visit(r); errors.Is(err, errEnough) {
			return nil
		} else if err != nil {
			return err
		}
	}
	if err := rows.Err(); err != nil {
		return fmt.Errorf("sqlstore: %w", err)
	}
	return nil
}

// all returns the rows of a query.
func (s *session) all(query fragment, cols ...column) (rows []row, err error) {
	err = s.each(query, cols, func(r row) error {
		rows = append(rows, slices.Clone(r))
		return nil
	})
	return rows, err
}

// integer returns the answer to a query for one number, or 0 if there is none.
func (s *session) integer(query fragment) (int, error) {
	rows, err := s.all(query, intColumn(""))
	if len(rows) == 0 {
		return 0, err
	}
	return int(rows[0][0].Int()), err
}

func (s *session) insert(t table, rows []row) error { return s.exec(s.inserts(t, rows)...) }

// delete removes the rows that have the primary keys of these.
func (s *session) delete(t table, rows []row) error {
	for condition := range s.among("", t.columns[:t.primary], rows) {
		if err := s.exec(sqlf("DELETE FROM %s WHERE %s", t, condition)); err != nil {
			return err
		}
	}
	return nil
}
