// Package calendar records the days on which something happened, such as a user's
// check-ins, at one bit a day, and counts them and their streaks.
//
// Days are civil dates in the calendar's time zone, so a day of 23 or 25 hours is still
// one day, and the zone of the server or of a time.Time makes no difference.
package calendar

import (
	"cmp"
	"iter"
	"math/bits"
	"time"

	"example.com/ashlar.git/bitmap"
)

// A Calendar is a set of dates in a time zone. It takes 46 bytes for each year between
// its first and last date. The zero value is empty and in UTC. It is not safe for
// concurrent use, but its reading methods never write.
type Calendar struct {
	zone   *time.Location
	origin Date // the date of bit 0
	days   bitmap.Dense
}

// A Streak is a run of consecutive dates. The zero value is none.
type Streak struct {
	First, Last Date
	Days        int
}

// New returns an empty calendar in a time zone. nil means UTC.
func New(zone *time.Location) *Calendar { return &Calendar{zone: zone} }

// Zone returns the calendar's time zone.
func (c *Calendar) Zone() *time.Location { return cmp.Or(c.zone, time.UTC) }

// DateAt returns the date in the calendar's zone at the instant t.
func (c *Calendar) DateAt(t time.Time) Date { return dateAt(t.In(c.Zone())) }

// CheckIn adds the date at the instant t, and reports whether that is its first check-in.
func (c *Calendar) CheckIn(t time.Time) (bool, error) { return c.Add(c.DateAt(t)) }

// Add adds d and reports whether it was absent. It fails outside the years 1 to 9999.
func (c *Calendar) Add(d Date) (bool, error) {
	if !d.inRange() {
		return false, d.check()
	}
	if _, ok := c.bit(d); !ok || c.days.IsEmpty() {
		// Moving back by at least the span keeps adding in descending order linear.
		last, _ := c.days.Max()
		origin := max(d-Date(last), MinDate)
		c.days.Shift(int64(c.origin - origin))
		c.origin = origin
	}
	return c.days.Add(uint32(d - c.origin)), nil
}

// bit returns the bit of a date, or false if it is before the origin.
func (c *Calendar) bit(d Date) (uint32, bool) { return uint32(d - c.origin), d >= c.origin }

func (c *Calendar) date(bit uint32) Date { return c.origin + Date(bit) }

// Remove removes d and reports whether it was present.
func (c *Calendar) Remove(d Date) bool {
	bit, ok := c.bit(d)
	return ok && c.days.Remove(bit)
}

// Contains reports whether d is present.
func (c *Calendar) Contains(d Date) bool {
	bit, ok := c.bit(d)
	return ok && c.days.Contains(bit)
}

// Count returns the number of dates.
func (c *Calendar) Count() int { return int(c.days.Count()) }

// CountRange returns the number of dates from first to last, both included.
func (c *Calendar) CountRange(first, last Date) int {
	from, _ := c.bit(max(first, c.origin))
	to, ok := c.bit(last)
	if !ok {
		return 0
	}
	return int(c.days.CountRange(from, to))
}

// CountMonth returns the number of dates in a month. As in time.Date, month 0 is the
// December before.
func (c *Calendar) CountMonth(year int, month time.Month) int {
	start := func(month time.Month) Date { return dateAt(time.Date(year, month, 1, 0, 0, 0, 0, time.UTC)) }
	return c.CountRange(start(month), start(month+1)-1)
}

// CurrentStreak returns the streak that is alive at the instant now: the one through
// today or, as there is still time to check in, through yesterday. Later dates do not count.
func (c *Calendar) CurrentStreak(now time.Time) Streak {
	last := c.DateAt(now)
	if !c.Contains(last) {
		last--
	}
	if !c.Contains(last) {
		return Streak{}
	}
	end, _ := c.bit(last)
	words, i := c.days.Words(), end/64
	gaps := ^words[i] & (1<<(end%64) - 1)
	for gaps == 0 && i > 0 {
		i--
		gaps = ^words[i]
	}
	return c.streak(64*i+uint32(bits.Len64(gaps)), end+1)
}

// LongestStreak returns the longest streak, and the earliest of those that tie.
func (c *Calendar) LongestStreak() (longest Streak) {
	for streak := range c.streaks {
		if streak.Days > longest.Days {
			longest = streak
		}
	}
	return longest
}

// Streaks iterates over the streaks in ascending order. The calendar may be changed
// meanwhile: it visits the streaks that there were at the start.
func (c *Calendar) Streaks() iter.Seq[Streak] {
	return func(yield func(Streak) bool) { c.Clone().streaks(yield) }
}

// streaks finds the edges of streaks: the bits that differ from the one before.
func (c *Calendar) streaks(yield func(Streak) bool) {
	words := c.days.Words()
	var start uint32
	var carry uint64 // the last bit of the word before
	for i, word := range words {
		for edges := word ^ (word<<1 | carry); edges != 0; edges &= edges - 1 {
			bit := uint32(64*i + bits.TrailingZeros64(edges))
			if word>>(bit%64)&1 != 0 {
				start = bit
			} else if !yield(c.streak(start, bit)) {
				return
			}
		}
		carry = word >> 63
	}
	if carry != 0 {
		yield(c.streak(start, uint32(64*len(words))))
	}
}

// streak returns the streak of the bits from start up to end.
func (c *Calendar) streak(start, end uint32) Streak {
	return Streak{First: c.date(start), Last: c.date(end - 1), Days: int(end - start)}
}

// All iterates over the dates in ascending order. The calendar may be changed
// meanwhile: it visits the dates that there were at the start.
func (c *Calendar) All() iter.Seq[Date] { return c.dates((*bitmap.Dense).All) }

// Backward is [Calendar.All] in descending order.
func (c *Calendar) Backward() iter.Seq[Date] { return c.dates((*bitmap.Dense).Backward) }

func (c *Calendar) dates(order func(*bitmap.Dense) iter.Seq[uint32]) iter.Seq[Date] {
	return func(yield func(Date) bool) {
		frozen := c.Clone()
		order(&frozen.days)(func(bit uint32) bool { return yield(frozen.date(bit)) })
	}
}

// Clone returns a copy that shares nothing with the calendar.
func (c *Calendar) Clone() *Calendar {
	return &Calendar{zone: c.zone, origin: c.origin, days: *c.days.Clone()}
}

// Clear removes every date, and keeps the zone.
func (c *Calendar) Clear() { c.days.Clear() }
