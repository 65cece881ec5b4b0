package layout

import (
	"math"
	"sync/atomic"

	"example.com/ashlar.git/internal/simd"
)

// A Plan is the shape of one stage. Loaders hold stored stages to it, so the
// arithmetic in this file is part of the stored format.
type Plan struct {
	Words   uint64 // the size
	Probes  int    // the bits that a key picks; in the blocked layout also the words in a group
	Classic bool

	keys float64 // how many keys fill the stage; infinite if the filter is fixed
}

// A tier is a group size, and the lowest share that it serves. One block is
// fastest, but its load is so uneven that low rates cost far more memory.
type tier struct {
	minShare float64
	blocks   int
	spread   float64 // see margin
}

var tiers = [...]tier{{1e-4, 1, 4}, {1e-7, 2, 12}, {1e-9, 3, 24}, {0, 4, 40}}

// Plan returns the shape of a stage, counting from 0. c must have passed Check.
func (c Config) Plan(stage int) Plan {
	keys, share := float64(c.Capacity), c.Rate
	budget := share - CollisionRate(c.Capacity)
	if !c.Fixed {
		// The shares are 1/2, 1/6, 1/12, …, which sum to 1 and fall slowly enough to keep late stages cheap.
		share *= (1 - collisionShare) / float64((stage+1)*(stage+2))
		budget = share
		keys = stageKeys(keys, stage)
		keys += 3 * math.Sqrt(keys) // so that chance does not fill the stage early
	}

	plan, t, unit := Plan{Classic: c.Classic, keys: math.Inf(1)}, tiers[0], 1.0
	var perUnit float64 // the mean load of a word or a group at which the rate reaches the budget
	if c.Classic {
		// A key's bits number log2(1/share), rounded; Frexp does that alike on every platform.
		_, exponent := math.Frexp(math.Sqrt2 / share)
		plan.Probes = min(exponent-1, maxProbes)
		perUnit = classicLoad(budget, plan.Probes) / float64(plan.Probes)
	} else {
		for i := 1; share < t.minShare; i++ {
			t = tiers[i]
		}
		plan.Probes = t.blocks * simd.BloomBlockWords
		perUnit, unit = blockedLoad(budget, plan.Probes), float64(plan.Probes)
	}

	units := math.Ceil((keys + t.margin(keys)) / perUnit)
	plan.Words = uint64(units * unit)
	if !c.Fixed {
		holds := units * perUnit // rounding up gives a tiny stage room to spare
		plan.keys = max(keys, holds-t.margin(holds))
	}
	return plan
}

// stageKeys returns the capacity of a stage. Small ones grow faster, as each
// stage costs every lookup a probe.
func stageKeys(first float64, stage int) float64 {
	const small = 4096
	keys := first
	for range stage {
		if keys < small {
			keys = max(4*keys, 64)
		} else {
			keys *= 2
		}
	}
	return keys
}

// margin returns the keys to plan for beyond n. The models give the mean rate of
// many filters, and about half of those are above it. One filter's rate varies
// as if it held some √n keys more or fewer: more of them at low rates, which a
// few crowded groups decide.
func (t tier) margin(n float64) float64 {
	return n/100 + max(4*math.Sqrt(n), min(t.spread*math.Sqrt(n), n/2))
}

// classicLoad returns the mean number of bits thrown at each word that gives rate.
func classicLoad(rate float64, probes int) float64 {
	return -64 * math.Log1p(-math.Pow(rate, 1/float64(probes)))
}

// lastLoad spares a program that makes many like filters the solving.
var lastLoad atomic.Pointer[solvedLoad]

type solvedLoad struct {
	rate, load float64
	probes     int
}

// blockedLoad returns the mean number of keys in a group that gives rate.
func blockedLoad(rate float64, probes int) float64 {
	if last := lastLoad.Load(); last != nil && last.rate == rate && last.probes == probes {
		return last.load
	}
	// Newton's method on the logarithms, where the curve is nearly straight.
	load := classicLoad(rate, probes)
	for step := 1.0; math.Abs(step) > 1e-9; load *= math.Exp(step) {
		got, slope := blockedRate(load, probes)
		step = math.Log(rate/got) * got / (load * slope)
	}
	lastLoad.Store(&solvedLoad{rate: rate, load: load, probes: probes})
	return load
}

// blockedRate returns the false-positive rate when the number of keys in a group
// is Poisson with mean load, and its derivative.
func blockedRate(load float64, probes int) (rate, slope float64) {
	chance := math.Exp(-load) // that a group holds exactly this many keys
	vacant := 1.0             // the part of a word that is then clear
	for keys := 1.0; keys < load+10*math.Sqrt(load)+40; keys++ {
		chance *= load / keys
		vacant *= 63.0 / 64
		block := 1 - vacant
		block *= block
		block *= block
		block *= block
		term := chance
		for range probes / simd.BloomBlockWords {
			term *= block
		}
		rate += term
		slope += term * (keys/load - 1)
	}
	return rate, slope
}

// vacancy returns the logarithm of the chance that one key leaves a given bit clear.
func (p Plan) vacancy() float64 {
	bits, probes := 64*float64(p.Words), float64(p.Probes)
	if p.Classic {
		return probes * math.Log1p(-1/bits)
	}
	return math.Log1p(-probes / bits)
}

// limit returns the number of set bits at which the stage is full.
func (p Plan) limit() int64 {
	if math.IsInf(p.keys, 1) {
		return math.MaxInt64 / 2
	}
	return int64(-64 * float64(p.Words) * math.Expm1(p.keys*p.vacancy()))
}
