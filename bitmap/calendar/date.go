package calendar

import (
	"fmt"
	"time"
)

// A Date is a day of the Gregorian calendar, with no time zone. It counts days from
// 1970-01-01, so dates compare with < and the day after d is d+1.
type Date int32

// The first and last dates that a [Calendar] holds.
const (
	MinDate Date = -719162 // 0001-01-01
	MaxDate Date = 2932896 // 9999-12-31
)

const secondsPerDay = 24 * 60 * 60

// DateOf returns the date of a day, or an error if there is no such day in the years 1 to 9999.
func DateOf(year int, month time.Month, day int) (Date, error) {
	d := dateAt(time.Date(year, month, day, 0, 0, 0, 0, time.UTC))
	if y, m, dd := d.Date(); y != year || m != month || dd != day || !d.inRange() {
		return 0, fmt.Errorf("calendar: %04d-%02d-%02d is not a day of the years 1 to 9999", year, month, day)
	}
	return d, nil
}

// ParseDate reads a date in the form 2006-01-02.
func ParseDate(text string) (Date, error) {
	t, err := time.Parse(time.DateOnly, text)
	if err != nil {
		return 0, fmt.Errorf("calendar: %w", err)
	}
	return DateOf(t.Date())
}

// dateAt returns the date in t's own zone, or one well out of range if that is far off.
func dateAt(t time.Time) Date {
	const far = 1 << 30 // days
	_, offset := t.Zone()
	seconds := min(max(t.Unix(), -far*secondsPerDay), far*secondsPerDay) + int64(offset)
	return Date((seconds+2*far*secondsPerDay)/secondsPerDay - 2*far) // rounds down before 1970 too
}

func (d Date) inRange() bool { return MinDate <= d && d <= MaxDate }

func (d Date) midnightUTC() time.Time { return time.Unix(int64(d)*secondsPerDay, 0).UTC() }

// Date returns the year, month and day.
func (d Date) Date() (year int, month time.Month, day int) { return d.midnightUTC().Date() }

// Weekday returns the day of the week.
func (d Date) Weekday() time.Weekday { return d.midnightUTC().Weekday() }

// String returns the date in the form 2006-01-02.
func (d Date) String() string { return d.midnightUTC().Format(time.DateOnly) }

// MarshalText returns the date in the form 2006-01-02, which JSON uses too.
func (d Date) MarshalText() ([]byte, error) { return []byte(d.String()), d.check() }

// UnmarshalText reads a date as [ParseDate] does.
func (d *Date) UnmarshalText(text []byte) error {
	parsed, err := ParseDate(string(text))
	if err == nil {
		*d = parsed
	}
	return err
}

func (d Date) check() error {
	if !d.inRange() {
		return fmt.Errorf("calendar: %v is not in the years 1 to 9999", d)
	}
	return nil
}
