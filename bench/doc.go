// Package bench times the library beside its peers, on the same inputs and in
// the same run. It holds only benchmarks:
//
//	go test -bench . ./bench
//
// They are named for benchstat, as in BenchmarkBloomContains/keys=1e4/impl=ashlar.
// The program in cmd/report turns them into tables of ratios.
package bench
