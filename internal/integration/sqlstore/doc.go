// Package sqlstore tests zipper/sqlstore and the history program against SQLite,
// PostgreSQL, MariaDB and MySQL.
package sqlstore
