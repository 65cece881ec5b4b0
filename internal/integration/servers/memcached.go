package servers

import (
	"os/exec"
	"testing"
)

// Memcached starts an empty memcached.
func Memcached(t testing.TB) *Server {
	t.Helper()
	program := Find(t, "memcached")
	return start(t, func(port string) *exec.Cmd {
		// The user matters only under root, which memcached refuses to stay.
		return exec.Command(program, "--listen", loopback, "--port", port, "--udp-port", "0", "--user", "nobody")
	}, listening)
}
