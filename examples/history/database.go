package main

import (
	"cmp"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	_ "github.com/go-sql-driver/mysql"
	_ "github.com/jackc/pgx/v5/stdlib"
	_ "modernc.org/sqlite"

	"example.com/ashlar.git/zipper"
	"example.com/ashlar.git/zipper/sqlstore"
)

// A store learns the key's and the value's columns from the files.
type store = sqlstore.Store[zipper.Tuple, zipper.Record]

// connect opens the database without touching it. Unless create is set, a SQLite
// file that does not exist stays so, and an empty database in memory stands in.
func connect(location string, create bool) (*sql.DB, error) {
	switch scheme, path, isURL := strings.Cut(location, "://"); {
	case !isURL:
		return connectSQLite(location, create)
	case scheme == "sqlite":
		return connectSQLite(path, create)
	case scheme == "postgres" || scheme == "postgresql":
		return sql.Open("pgx", location)
	case scheme == "mysql" || scheme == "mariadb":
		u, err := url.Parse(location)
		if err != nil {
			return nil, usagef("--db is not a URL such as %s://user:password@host:3306/database", scheme) // err would show the password
		}
		password, _ := u.User.Password()
		password = cmp.Or(password, os.Getenv("MYSQL_PWD"))
		return sql.Open("mysql", fmt.Sprintf("%s:%s@tcp(%s)%s?%s", u.User.Username(), password, u.Host, u.EscapedPath(), u.RawQuery))
	default:
		return nil, usagef("--db starts with %s://, want postgres://, mysql://, mariadb:// or a file name", scheme)
	}
}

func connectSQLite(path string, create bool) (*sql.DB, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(filepath.Dir(path)); err != nil {
		return nil, err
	}
	// As a server would, it waits its turn behind a long load.
	file := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: "_pragma=busy_timeout(3600000)"}
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) && !create {
		file.RawQuery = "mode=memory"
	}
	return sql.Open("sqlite", file.String())
}

// open returns the history. With no key, it must exist.
func (c *call) open(db *sql.DB, key []string) (*store, error) {
	return sqlstore.Open[zipper.Tuple](c.ctx, db, sqlstore.Config[zipper.Record]{Table: c.table, KeyColumns: key})
}

var errNoHistory = errors.New("there is no history")

// withHistory runs use on a history that exists.
func (c *call) withHistory(use func(*store) error) error {
	db, err := connect(c.db, false)
	if err != nil {
		return err
	}
	history, err := c.open(db, nil)
	if errors.Is(err, sqlstore.ErrNoTable) {
		err = fmt.Errorf("%w named %q in that database; check --db and --table, or merge a first snapshot", errNoHistory, c.table)
	} else if err == nil {
		err = use(history)
	}
	return errors.Join(err, db.Close())
}
