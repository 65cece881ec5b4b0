package timeline

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

// The rules are tested against a model through zipper.Table. This is what only a store needs.
func TestRestoreInAnyOrder(t *testing.T) {
	for seed := range uint64(200) {
		rng, rules := rand.New(rand.NewPCG(seed, 0)), NewRules(func(a, b int) bool { return a/2 == b/2 }, nil)
		var line Line[int]
		for seq := range rng.Uint64N(150) {
			at, state := Time(1+rng.IntN(100)), []*int{nil, new(0), new(1), new(2)}[rng.IntN(4)]
			if rng.IntN(2) == 0 {
				rules.AddSnapshot(at)
				rules.Snapshot(&line, at, state)
				continue
			}
			_, _, err := rules.Event(&line, at, seq, state)
			require.NoError(t, err)
		}
		horizon := Time(1 + rng.IntN(50))
		rules.Prune(&line, horizon)
		rules.Advance(horizon)

		facts := slices.Collect(line.Facts())
		rng.Shuffle(len(facts), func(i, j int) { facts[i], facts[j] = facts[j], facts[i] })
		restored := rules.Restore(facts)
		versions := func(l *Line[int]) []Span[int] {
			return slices.Collect(func(yield func(Span[int]) bool) { rules.Versions(l, Never, Forever, yield) })
		}
		require.Equal(t, slices.Collect(line.Facts()), slices.Collect(restored.Facts()))
		require.Equal(t, versions(&line), versions(&restored))
	}
}
