package servers

import (
	"os/exec"
	"testing"
)

// Redis starts an empty Redis that saves nothing. args are further options.
func Redis(t testing.TB, args ...string) *Server {
	t.Helper()
	program, dir := Find(t, "redis-server"), t.TempDir()
	return start(t, func(port string) *exec.Cmd {
		base := []string{"--bind", loopback, "--port", port, "--dir", dir, "--save", ""}
		return exec.Command(program, append(base, args...)...)
	}, listening)
}
