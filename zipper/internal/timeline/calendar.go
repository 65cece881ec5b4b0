package timeline

import (
	"fmt"
	"time"
)

// A Calendar is what all the lines of a table share: the times of its snapshots,
// and its horizon. The zero value has neither.
type Calendar struct {
	snapshots Line[struct{}]
	horizon   Time
}

// Horizon returns the time up to which history is settled, or Never.
func (c *Calendar) Horizon() Time { return c.horizon }

// Advance moves the horizon forward, never back, and forgets the snapshots up to it.
func (c *Calendar) Advance(horizon Time) {
	c.horizon = max(c.horizon, horizon)
	c.snapshots.cut(c.horizon, ref[struct{}]{})
}

// Admit is [Check] for the time of a new fact, which must also be after the horizon.
func (c *Calendar) Admit(t time.Time) (Time, error) {
	at, err := Check(t)
	if err == nil && at <= c.horizon {
		return Never, fmt.Errorf("%w: %v is not after the horizon, %v", ErrPruned, at, c.horizon)
	}
	return at, err
}

// AdmitPeriod is [Calendar.Admit] for a portion, which may end at Forever.
func (c *Calendar) AdmitPeriod(from, to time.Time) (start, end Time, err error) {
	if _, err := c.Admit(from); err != nil {
		return Never, Never, err
	}
	return CheckPeriod(from, to)
}

// AddSnapshot records that there is a snapshot at this time.
func (c *Calendar) AddSnapshot(at Time) { c.snapshots.set(refOf[struct{}](snapshotRank(at), nil)) }

// RemoveSnapshot forgets the snapshot at t, whose time it returns for [Rules.Withdraw].
func (c *Calendar) RemoveSnapshot(t time.Time) (Time, error) {
	at, err := c.Admit(t)
	if err != nil {
		return Never, err
	}
	if c.SnapshotAfter(at-1) != at {
		return Never, fmt.Errorf("%w at %v", ErrNoSnapshot, at)
	}
	c.snapshots.remove(snapshotRank(at))
	return at, nil
}

// SnapshotAfter returns the time of the first snapshot after at, or Forever.
func (c *Calendar) SnapshotAfter(at Time) Time {
	if c.snapshots.stamp.at() <= at {
		return Forever
	}
	return c.snapshots.timeAfter(at)
}

// Snapshots returns the times of the snapshots, oldest first.
func (c *Calendar) Snapshots() []time.Time {
	var times []time.Time
	for fact := range c.snapshots.Facts() {
		times = append(times, fact.At.UTC())
	}
	return times
}

// Clone returns a calendar that changes independently.
func (c *Calendar) Clone() Calendar { return Calendar{c.snapshots.Clone(), c.horizon} }

func snapshotRank(at Time) rank { return rankOf(at, Snapshot, 0) }
