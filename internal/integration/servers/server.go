// Package servers starts real server programs for a test, on free loopback
// ports, and stops them when the test ends.
//
// A test skips if its program is not installed, unless ASHLAR_REQUIRE_SERVERS is
// set: then it fails.
package servers

import (
	"bytes"
	"net"
	"os"
	"os/exec"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

const (
	loopback     = "127.0.0.1"
	startTimeout = 2 * time.Minute
	pollInterval = 10 * time.Millisecond
)

// A Server is a running program.
type Server struct {
	Addr string // host:port

	process *os.Process
	exited  chan struct{}
}

// Stop kills the server and waits until it is gone. It may be called twice.
func (s *Server) Stop() {
	_ = s.process.Kill() // fails only if it has exited
	<-s.exited
}

// Find returns the path of the first of the programs that is installed.
func Find(t testing.TB, programs ...string) string {
	t.Helper()
	for _, program := range programs {
		if path, err := exec.LookPath(program); err == nil {
			return path
		}
	}
	if os.Getenv("ASHLAR_REQUIRE_SERVERS") != "" {
		t.Fatalf("%s is not installed, and ASHLAR_REQUIRE_SERVERS is set", programs[0])
	}
	t.Skipf("%s is not installed", programs[0])
	return ""
}

// freePort returns a loopback port that nothing listened on a moment ago.
func freePort(t testing.TB) string {
	t.Helper()
	listener, err := net.Listen("tcp", loopback+":0")
	require.NoError(t, err)
	defer func() { require.NoError(t, listener.Close()) }()
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
}

// start runs the command that launch builds for a free port, and waits until
// ready accepts its address. Another process can take the port first, so a
// server that exits gets two more tries.
func start(t testing.TB, launch func(port string) *exec.Cmd, ready func(addr string) error) *Server {
	t.Helper()
	var output bytes.Buffer
	for range 3 {
		port := freePort(t)
		cmd := launch(port)
		cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &output, &output, time.Second
		require.NoError(t, cmd.Start())
		s := &Server{Addr: net.JoinHostPort(loopback, port), process: cmd.Process, exited: make(chan struct{})}
		go func() {
			_ = cmd.Wait() // being killed is the usual end
			close(s.exited)
		}()
		t.Cleanup(s.Stop)
		if s.await(t, ready) {
			return s
		}
	}
	t.Fatalf("the server exited while starting:\n%s", &output)
	return nil
}

// await reports whether the server became ready before it exited.
func (s *Server) await(t testing.TB, ready func(addr string) error) bool {
	t.Helper()
	deadline := time.Now().Add(startTimeout)
	for {
		err := ready(s.Addr)
		select {
		case <-s.exited:
			return false
		case <-time.After(pollInterval):
		}
		if err == nil {
			return true
		}
		if time.Now().After(deadline) {
			t.Fatalf("the server at %s is not ready after %v: %v", s.Addr, startTimeout, err)
		}
	}
}

// listening is the readiness check of a server that works once it accepts connections.
func listening(addr string) error {
	conn, err := net.DialTimeout("tcp", addr, time.Second)
	if err != nil {
		return err
	}
	return conn.Close()
}
