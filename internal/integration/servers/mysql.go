package servers

import (
	"cmp"
	"os"
	"os/exec"
	"slices"
	"testing"

	_ "github.com/go-sql-driver/mysql" // the driver "mysql"
)

// MySQL starts an empty MySQL that does not wait for the disk. The program is the
// one that ASHLAR_MYSQLD names, since the mysqld on the PATH is often MariaDB.
func MySQL(t testing.TB) *SQLServer {
	t.Helper()
	program := Find(t, cmp.Or(os.Getenv("ASHLAR_MYSQLD"), "the MySQL server that ASHLAR_MYSQLD names"))
	args := append(mysqlArgs(t), "--skip-log-bin", "--innodb-redo-log-capacity=64M")
	initialize(t, exec.Command(program, append(args, "--initialize-insecure")...))
	return startMySQL(t, program, append(args, "--mysqlx=off"))
}

// MariaDB starts an empty MariaDB that does not wait for the disk.
func MariaDB(t testing.TB) *SQLServer {
	t.Helper()
	// Without accounts it needs no system tables, which take seconds to create.
	return startMySQL(t, Find(t, "mariadbd", "/usr/sbin/mariadbd"), append(mysqlArgs(t), "--skip-grant-tables"))
}

// mysqlArgs returns the options that MySQL and MariaDB share.
func mysqlArgs(t testing.TB) []string {
	args := []string{
		"--no-defaults", "--datadir=" + t.TempDir(), "--tmpdir=" + t.TempDir(), "--default-time-zone=+13:00",
		"--performance-schema=off", "--innodb-flush-log-at-trx-commit=0", "--innodb-doublewrite=0", "--innodb-flush-method=nosync",
	}
	if os.Geteuid() == 0 {
		args = append(args, "--user=root")
	}
	return slices.Clip(args)
}

func startMySQL(t testing.TB, program string, args []string) *SQLServer {
	t.Helper()
	s := &SQLServer{Driver: "mysql", source: func(addr, database string) string { return "root@tcp(" + addr + ")/" + database }}
	s.Server = start(t, func(port string) *exec.Cmd {
		// A relative socket lies in the data folder, however long that path is.
		return exec.Command(program, append(args, "--bind-address="+loopback, "--port="+port, "--socket=./socket")...)
	}, s.answers)
	return s
}
