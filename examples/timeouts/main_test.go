package main

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
)

func TestOutput(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var out strings.Builder
		start := time.Now()
		require.NoError(t, run(&out, 1000, 6, 30*time.Minute))
		require.Regexp(t, `^connections: set 1000 idle timeouts of 30m0s in 0s
  3600 messages kept 900 open; 100 idled and were dropped
orders: placed 6, each with 30m0s to pay; 2 were paid
  restored 4 from a checkpoint; 2 more were paid
  cancelled 2 worth 1007 cents, at most (0s|[1-4]ms) after their deadlines
$`, out.String())
		require.Equal(t, 70*time.Minute, time.Since(start).Round(time.Second), "the restart must not move a deadline")
	})
}

func TestBadFlags(t *testing.T) {
	require.ErrorContains(t, run(new(strings.Builder), -1, 1, time.Second), "above zero")
}
