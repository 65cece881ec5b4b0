package timewheel

import (
	"math"
	"math/bits"
	"time"
)

// A scale numbers the ticks since a start, which is tick 0. A Duration spans
// only 292 years, so times further out take 128-bit arithmetic.
type scale struct {
	start    time.Time
	tick     time.Duration
	wallOnly bool // start has no monotonic reading
}

func newScale(start time.Time, tick time.Duration) scale {
	return scale{start, tick, start == start.Round(0)} //nolint:staticcheck // Equal would overlook the monotonic reading
}

// since is t.Sub(s.start), less the check for overflow that triples its cost on wall-clock times.
func (s *scale) since(t time.Time) time.Duration {
	const safe = math.MaxInt64/int64(time.Second) - 1
	if seconds := t.Unix() - s.start.Unix(); s.wallOnly && -safe < seconds && seconds < safe {
		return time.Duration(seconds)*time.Second + time.Duration(t.Nanosecond()-s.start.Nanosecond())
	}
	return t.Sub(s.start)
}

// floor returns the last tick at or before t, and whether t lies after it. The
// result stops short of never.
func (s *scale) floor(t time.Time) (tick int64, between bool) {
	d := s.since(t)
	if d == math.MaxInt64 || d == math.MinInt64 {
		return s.floorFar(t)
	}
	tick, rest := int64(d/s.tick), d%s.tick
	if rest < 0 {
		tick--
	}
	return tick, rest != 0
}

// ceil returns the first tick at or after t.
func (s *scale) ceil(t time.Time) int64 {
	tick, between := s.floor(t)
	if between {
		tick++
	}
	return tick
}

func (s *scale) floorFar(t time.Time) (tick int64, between bool) {
	from, to, past := s.start, t, t.Before(s.start)
	if past {
		from, to = to, from
	}
	seconds, nanos := uint64(to.Unix()-from.Unix()), to.Nanosecond()-from.Nanosecond()
	if nanos < 0 {
		seconds, nanos = seconds-1, nanos+1e9
	}
	hi, lo := bits.Mul64(seconds, 1e9)
	lo, carry := bits.Add64(lo, uint64(nanos), 0)
	ticks, rest := uint64(never), uint64(1)
	if hi+carry < uint64(s.tick) {
		ticks, rest = bits.Div64(hi+carry, lo, uint64(s.tick))
	}
	if ticks >= never {
		ticks, rest = never-1, 1
	}
	switch {
	case !past:
		return int64(ticks), rest != 0
	case rest != 0:
		return -int64(ticks) - 1, true
	default:
		return -int64(ticks), false
	}
}

// time returns when a tick begins, or the latest time it can name before that.
func (s *scale) time(tick int64) time.Time {
	sign := int64(1)
	if tick < 0 {
		sign = -1
	}
	hi, lo := bits.Mul64(uint64(sign*tick), uint64(s.tick))
	if hi == 0 && lo <= math.MaxInt64 {
		return s.start.Add(time.Duration(tick) * s.tick)
	}
	const maxHi = 1e9 / 4 // 2^62 seconds, which a Time holds
	seconds, nanos := bits.Div64(min(hi, maxHi), lo, 1e9)
	return time.Unix(s.start.Unix()+sign*int64(seconds), int64(s.start.Nanosecond())+sign*int64(nanos)).In(s.start.Location())
}
