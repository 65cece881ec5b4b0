package timewheel

import "time"

// A wallClock measures monotonic time since a start, and relates it to the wall
// clock, which costs a second reading and may jump. The relation changes only
// with a jump, so that converted times keep their order to the nanosecond.
type wallClock struct {
	start  time.Time     // its wall reading follows the jumps; its monotonic one is fixed
	latest time.Duration // the last reading
	synced time.Duration // the last one that included the wall clock
}

const (
	syncInterval = time.Second
	smallestJump = time.Millisecond // less may be only the gap between the two readings
)

func (c *wallClock) now() time.Duration {
	c.latest = time.Since(c.start)
	return c.latest
}

// sync takes in a reading of both clocks.
func (c *wallClock) sync(now time.Time) {
	c.latest = now.Sub(c.start)
	c.synced = c.latest
	if jump := now.Round(0).Sub(c.start) - c.latest; jump.Abs() > smallestJump {
		c.start = now.Add(-c.latest)
	}
}

// toTime returns the time that lies t after the start.
func (c *wallClock) toTime(t time.Duration) time.Time {
	if c.latest-c.synced > syncInterval {
		c.sync(time.Now())
	}
	return c.start.Add(t)
}
