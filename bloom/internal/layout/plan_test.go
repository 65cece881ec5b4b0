package layout

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/ashlar.git/hashing"
	"example.com/ashlar.git/internal/envelope"
)

// modelRate is the mean rate of a stage with so many keys, computed the slow and obvious way.
func modelRate(p Plan, keys float64) (rate float64) {
	if p.Classic {
		return math.Pow(-math.Expm1(keys*p.vacancy()), float64(p.Probes))
	}
	load := keys / float64(p.Groups())
	for n := 1.0; n < 500; n++ {
		logFactorial, _ := math.Lgamma(n + 1)
		rate += math.Exp(n*math.Log(load)-load-logFactorial) * math.Pow(1-math.Pow(63.0/64, n), float64(p.Probes))
	}
	return rate
}

func eachConfig(visit func(Config)) {
	for _, capacity := range []int{1, 7, 1000, 123_456, 100_000_000} {
		for _, rate := range []float64{0.5, 0.07, 0.01, 1e-4, 3e-7, 1e-9, 1e-12} {
			for _, classic := range []bool{false, true} {
				if c := (Config{Capacity: capacity, Rate: rate, Classic: classic}); c.Check() == nil {
					visit(c)
				}
			}
		}
	}
}

func TestFullStagesStayUnderTheRate(t *testing.T) {
	eachConfig(func(c Config) {
		var total, keys float64
		for stage := 0; keys < 1e11 && (stage < 4 || !testing.Short()); stage++ {
			plan := c.Plan(stage)
			require.Greater(t, plan.keys, keys/3, "stages grow geometrically")
			keys += plan.keys
			total += modelRate(plan, plan.keys+1)
		}
		require.Less(t, total, (1-collisionShare)*c.Rate, "%v", c)
	})
}

// Stored filters are held to these sizes, so they must never change.
func TestPlansAreFrozen(t *testing.T) {
	var plans []byte
	eachConfig(func(c Config) {
		for stage := range 6 {
			plan := c.Plan(stage)
			plans = fmt.Append(plans, plan.Words, plan.Probes, plan.limit(), "\n")
		}
		c.Fixed = true
		plans = fmt.Append(plans, c.Plan(0).Words, c.Plan(0).Probes, "\n")
	})
	require.Equal(t, uint64(0xe3d7eded41c546), hashing.Bytes(plans))
}

func TestSolverConvergesAtEveryRate(t *testing.T) {
	for rate := 0.5; rate > 1e-21; rate /= 3 {
		for probes := 8; probes <= 32; probes += 8 {
			got, _ := blockedRate(blockedLoad(rate, probes), probes)
			require.InEpsilon(t, rate, got, 1e-11)
		}
	}
}

func TestAStageOneGroupOffLoadsButDoesNotUnite(t *testing.T) {
	c, h := Config{Capacity: 1000, Rate: 0.01, Fixed: true}, hashing.Hasher[int]{}
	for _, groups := range []int{-2, -1, 1, 2} {
		plan := c.Plan(0)
		plan.Words += uint64(8 * groups)
		stored := FromBits(c, plan, make([]uint64, plan.Words))
		data, err := Format.Append(nil, func(e *envelope.Encoder) error { return Encode(e, h, &stored) })
		require.NoError(t, err)
		var loaded Stages
		err = Format.Unmarshal(data, func(d *envelope.Decoder) (_ func(), err error) {
			_, loaded, err = Decode(d, h, true, false)
			return func() {}, err
		})
		if groups%2 == 0 {
			require.ErrorIs(t, err, envelope.ErrCorrupt)
			continue
		}
		require.NoError(t, err)
		require.True(t, loaded.Equal(&stored))
		planned := New(c, false)
		require.ErrorIs(t, planned.Union(&loaded), ErrIncompatible)
	}
}
