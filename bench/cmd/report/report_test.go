package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

const sampleRun = `cpu: Test CPU
BenchmarkBloomAdd/keys=1e4/impl=ashlar/round=1-2 1 10 ns/op
BenchmarkBloomAdd/keys=1e4/impl=slow-peer/round=1-2 1 90 ns/op 5 target
BenchmarkBloomAdd/keys=1e4/impl=fast/round=1-2 1 40 ns/op 5 target
BenchmarkBloomAdd/keys=1e4/impl=ashlar/round=2-2 1 500 ns/op
BenchmarkBloomAdd/keys=1e4/impl=ashlar/round=3-2 1 9 ns/op
BenchmarkBloomSize/impl=ashlar-2 1 10.1 bits/key
BenchmarkRingPush/impl=ashlar 1 4000 ns/op
BenchmarkRingPush/impl=channel 1 1000 ns/op
`

func TestTablesUseMediansAndTheFastestPeer(t *testing.T) {
	r, err := parse(strings.NewReader(sampleRun))
	require.NoError(t, err)
	require.Subset(t, strings.Split(r.markdown(), "\n"), []string{
		"| Add keys=1e4 | 10.0 ns | 4.00 | fast 4.00 (**misses** 5), slow-peer 9.00 (meets 5) |",
		"| Size | bits/key | ashlar 10.10 |",
		"| Push | 4.00 µs | 0.250 | channel 0.250 |",
		"| all | 2 | 1.00 | 0.250 | 1 |",
	})
}

func TestWriteKeepsTheProseAndDrawsTheChart(t *testing.T) {
	dir := t.TempDir()
	raw, page := filepath.Join(dir, "raw.txt"), filepath.Join(dir, "performance.md")
	require.NoError(t, os.WriteFile(raw, []byte(sampleRun), 0o600))
	require.NoError(t, os.WriteFile(page, []byte("prose\n<!-- The report writes everything below. -->\nstale"), 0o600))
	require.NoError(t, report(options{load: raw, docs: dir}))

	text, err := os.ReadFile(page)
	require.NoError(t, err)
	require.Regexp(t, `(?s)^prose\n.*Test CPU.*## ring`, string(text))
	require.NotContains(t, string(text), "stale")
	chart, err := os.ReadFile(filepath.Join(dir, "performance.svg"))
	require.NoError(t, err)
	require.Contains(t, string(chart), "bloom  4.0×")
}
