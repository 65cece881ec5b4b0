package main

import (
	"cmp"
	"io"
	"math"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/perf/benchfmt"
	"golang.org/x/perf/benchmath"
)

const (
	ourName    = "ashlar"
	timeUnit   = "ns/op"
	targetUnit = "target"
)

// results are one run of the benchmarks.
type results struct {
	setting map[string]string // the machine and the flags
	groups  []*group
}

// A group holds one package's comparisons.
type group struct {
	name        string
	comparisons []*comparison
}

// A comparison is one piece of work, measured in one unit, by several contenders.
type comparison struct {
	work, unit string
	contenders []*contender
}

type contender struct {
	name    string
	target  float64 // the ratio aimed for against this peer, or 0
	samples []float64
}

// benchmarkName splits "BloomContains/keys=1e4/impl=ashlar/round=2-8" into package, work and contender.
var benchmarkName = regexp.MustCompile(`^([A-Z][a-z]+)(.*)/impl=(.+?)(?:/round=\d+)?(?:-\d+)?$`)

func parse(raw io.Reader) (*results, error) {
	r := &results{setting: map[string]string{}}
	reader := benchfmt.NewReader(raw, "results")
	for reader.Scan() {
		if line, ok := reader.Result().(*benchfmt.Result); ok {
			r.add(line)
		}
	}
	return r, reader.Err()
}

func (r *results) add(line *benchfmt.Result) {
	parts := benchmarkName.FindStringSubmatch(line.Name.String())
	if parts == nil {
		return
	}
	for _, config := range line.Config {
		r.setting[config.Key] = string(config.Value)
	}
	pkg, work, name := strings.ToLower(parts[1]), strings.TrimSpace(strings.ReplaceAll(parts[2], "/", " ")), parts[3]
	g := findOrAdd(&r.groups, group{name: pkg}, func(g *group) bool { return g.name == pkg })
	target, _ := line.Value(targetUnit)
	for _, v := range line.Values {
		value, unit := cmp.Or(v.OrigValue, v.Value), cmp.Or(v.OrigUnit, v.Unit)
		if slices.Contains([]string{targetUnit, "MB/s", "B/op", "allocs/op"}, unit) {
			continue
		}
		c := findOrAdd(&g.comparisons, comparison{work: work, unit: unit}, func(c *comparison) bool {
			return c.work == work && c.unit == unit
		})
		who := findOrAdd(&c.contenders, contender{name: name, target: target}, func(who *contender) bool { return who.name == name })
		who.samples = append(who.samples, value)
	}
}

// findOrAdd keeps a list in order of first appearance.
func findOrAdd[T any](list *[]*T, fresh T, matches func(*T) bool) *T {
	if i := slices.IndexFunc(*list, matches); i >= 0 {
		return (*list)[i]
	}
	*list = append(*list, &fresh)
	return &fresh
}

func (c *contender) median() float64 {
	sample := benchmath.NewSample(c.samples, &benchmath.DefaultThresholds)
	return benchmath.AssumeNothing.Summary(sample, 0.5).Center
}

// sides returns the library's contender, or nil, and the peers from best to worst.
func (c *comparison) sides() (ours *contender, peers []*contender) {
	for _, who := range c.contenders {
		if who.name == ourName {
			ours = who
		} else {
			peers = append(peers, who)
		}
	}
	slices.SortStableFunc(peers, func(a, b *contender) int { return cmp.Compare(a.median(), b.median()) })
	return ours, peers
}

// isRace reports whether c times the library against at least one peer.
func (c *comparison) isRace() bool {
	ours, peers := c.sides()
	return c.unit == timeUnit && ours != nil && len(peers) > 0
}

// ratios returns how many times as fast as the fastest peer the library is in each race.
func (g *group) ratios() []float64 {
	var ratios []float64
	for _, c := range g.comparisons {
		if c.isRace() {
			ours, peers := c.sides()
			ratios = append(ratios, peers[0].median()/ours.median())
		}
	}
	return ratios
}

func geometricMean(values []float64) float64 {
	sum := 0.0
	for _, v := range values {
		sum += math.Log(v)
	}
	return math.Exp(sum / float64(len(values)))
}
