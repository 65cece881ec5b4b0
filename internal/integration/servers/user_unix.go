//go:build unix

package servers

import (
	"os"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
)

// unprivileged returns how to run a program that refuses root, and gives it dir.
func unprivileged(t testing.TB, dir string) *syscall.SysProcAttr {
	t.Helper()
	if os.Geteuid() != 0 {
		return nil
	}
	const nobody = 65534
	require.NoError(t, os.Chown(dir, nobody, nobody))
	return &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
}
