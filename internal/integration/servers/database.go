package servers

import (
	"database/sql"
	"fmt"
	"os/exec"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"
)

// A SQLServer is a running database server. It is slow to start, so tests share
// one and each takes a database of its own.
type SQLServer struct {
	*Server
	Driver string // the name for sql.Open

	source    func(addr, database string) string
	databases atomic.Int64
}

// NewDatabase creates an empty database, and returns its data source name.
func (s *SQLServer) NewDatabase(t testing.TB) string {
	t.Helper()
	name := fmt.Sprint("test", s.databases.Add(1))
	require.NoError(t, s.exec(s.Addr, "CREATE DATABASE "+name))
	return s.source(s.Addr, name)
}

func (s *SQLServer) exec(addr, statement string) error {
	db, err := sql.Open(s.Driver, s.source(addr, ""))
	if err != nil {
		return err
	}
	defer db.Close() //nolint:errcheck // the statement's result is what counts
	_, err = db.Exec(statement)
	return err
}

// answers is the readiness check of a database server.
func (s *SQLServer) answers(addr string) error { return s.exec(addr, "SELECT 1") }

// initialize runs the command that creates a server's files.
func initialize(t testing.TB, cmd *exec.Cmd) {
	t.Helper()
	output, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s", output)
}
