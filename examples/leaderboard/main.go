// Leaderboard is an HTTP service that ranks players by their best score. A score
// it has acknowledged survives a restart or a crash.
//
//	go run ./examples/leaderboard [-addr HOST:PORT] [-data DIR]
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"
)

const routes = `  POST /scores               {"player": "ada", "score": 120}; keeps the player's best
  GET  /top?n=10&cursor=     the best n, and the cursor of the next page
  GET  /around?player=&n=2   the player, and n neighbours on each side
`

func main() {
	addr := flag.String("addr", "127.0.0.1:8080", "listen on this `address`")
	dir := flag.String("data", "leaderboard-data", "keep the scores in this `folder`")
	flag.Usage = func() {
		fmt.Fprintf(flag.CommandLine.Output(), "usage: leaderboard [flags]\n\n%s\n", routes)
		flag.PrintDefaults()
	}
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := serve(ctx, os.Stdout, *addr, *dir)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "leaderboard:", err)
		os.Exit(1)
	}
}

// serve runs until ctx ends.
func serve(ctx context.Context, out io.Writer, addr, dir string) error {
	// Listening comes first, so that a second copy fails before it touches the data.
	listener, err := net.Listen("tcp", addr)
	if err != nil {
		return err
	}
	b, err := openBoard(dir)
	if err != nil {
		return errors.Join(err, listener.Close())
	}
	fmt.Fprintf(out, "serving %d players from %s on http://%s\n%s", b.scores.Len(), dir, listener.Addr(), routes)

	server := &http.Server{Handler: b.handler(), ReadTimeout: 10 * time.Second, WriteTimeout: 10 * time.Second}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err = <-failed:
	case <-ctx.Done():
	}
	return errors.Join(err, server.Shutdown(context.Background()), b.journal.Close())
}
