package calendar

import (
	"fmt"
	"io"
	"time"

	"example.com/ashlar.git/bitmap"
	"example.com/ashlar.git/internal/envelope"
)

// ErrCorrupt is wrapped by every error for damaged, truncated or foreign bytes.
var ErrCorrupt = envelope.ErrCorrupt

var format = envelope.Format{Package: "calendar", Kind: envelope.Calendar, Version: 1, MaxPayload: 1 << 20}

// MarshalBinary returns the stored bytes of the dates and of the zone's name.
func (c *Calendar) MarshalBinary() ([]byte, error) { return c.AppendBinary(nil) }

// AppendBinary appends the calendar's stored bytes to dst.
func (c *Calendar) AppendBinary(dst []byte) ([]byte, error) { return format.Append(dst, c.encode) }

// WriteTo writes the calendar's stored bytes to w.
func (c *Calendar) WriteTo(w io.Writer) (int64, error) { return format.Write(w, c.encode) }

// UnmarshalBinary replaces the dates and the zone with those stored in data. It finds
// the zone with time.LoadLocation, unless that has a fixed offset or is the receiver's
// own. An error changes nothing.
func (c *Calendar) UnmarshalBinary(data []byte) error { return format.Unmarshal(data, c.decode) }

// ReadFrom is [Calendar.UnmarshalBinary] from a reader. It reads nothing past the calendar's own bytes.
func (c *Calendar) ReadFrom(r io.Reader) (int64, error) { return format.Read(r, c.decode) }

// A storedZone identifies a time zone.
type storedZone struct {
	name   string
	offset int32 // in seconds east of UTC, or varies
}

const varies = -1 << 31

func describe(zone *time.Location) storedZone {
	t := time.Unix(0, 0).In(zone)
	if start, end := t.ZoneBounds(); !start.IsZero() || !end.IsZero() {
		return storedZone{zone.String(), varies}
	}
	_, offset := t.Zone()
	return storedZone{zone.String(), int32(offset)}
}

func (z storedZone) load(own *time.Location) (*time.Location, error) {
	switch {
	case z == describe(own):
		return own, nil
	case z.offset != varies:
		return time.FixedZone(z.name, int(z.offset)), nil
	}
	zone, err := time.LoadLocation(z.name)
	if err != nil {
		return nil, fmt.Errorf("the stored zone %q is not known here; load into a calendar made with it: %w", z.name, err)
	}
	return zone, nil
}

func (c *Calendar) encode(e *envelope.Encoder) error {
	zone := describe(c.Zone())
	e.Text(zone.name)
	e.Uint32(uint32(zone.offset))
	e.Uint32(uint32(c.origin))
	e.Words(c.days.Words())
	return nil
}

func (c *Calendar) decode(d *envelope.Decoder) (commit func(), err error) {
	stored := storedZone{d.Text(), int32(d.Uint32())}
	origin := Date(d.Uint32())
	days := bitmap.FromWords(d.Words(uint64(d.Len() / 8)))
	if last, _ := days.Max(); !origin.inRange() || last > uint32(MaxDate-origin) {
		return nil, envelope.Corrupt("the %d days from %v are not all in the years 1 to 9999", last+1, origin)
	}
	zone, err := stored.load(c.Zone())
	return func() { *c = Calendar{zone: zone, origin: origin, days: *days} }, err
}
