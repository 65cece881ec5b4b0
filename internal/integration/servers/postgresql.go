package servers

import (
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	_ "github.com/jackc/pgx/v5/stdlib" // the driver "pgx"
	"github.com/stretchr/testify/require"
)

// PostgreSQL starts an empty PostgreSQL that does not wait for the disk. Its
// time zone is not UTC, which shows up code that depends on it.
func PostgreSQL(t testing.TB) *SQLServer {
	t.Helper()
	debian, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb") // the pattern is well formed
	initdb, err := filepath.EvalSymlinks(Find(t, append([]string{"initdb"}, debian...)...))
	require.NoError(t, err)
	dir, err := os.MkdirTemp("", "postgresql") // t.TempDir is closed to other users
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, os.RemoveAll(dir)) })
	user := unprivileged(t, dir)
	command := func(program string, args ...string) *exec.Cmd {
		cmd := exec.Command(program, append(args, "-D", dir)...)
		cmd.Dir, cmd.SysProcAttr = dir, user
		return cmd
	}
	initialize(t, command(initdb, "--username", "postgres", "--auth", "trust", "--encoding", "UTF8", "--no-locale", "--no-sync"))

	s := &SQLServer{Driver: "pgx", source: func(addr, database string) string {
		return "postgres://postgres@" + addr + "/" + database + "?sslmode=disable"
	}}
	s.Server = start(t, func(port string) *exec.Cmd {
		return command(filepath.Join(filepath.Dir(initdb), "postgres"), "-h", loopback, "-p", port, "-k", "",
			"-c", "fsync=off", "-c", "full_page_writes=off", "-c", "timezone=Pacific/Kiritimati")
	}, s.answers)
	t.Cleanup(func() {
		// Killed outright, it would leave its workers and shared memory behind.
		if s.process.Signal(syscall.SIGQUIT) == nil {
			<-s.exited
		}
	})
	return s
}
