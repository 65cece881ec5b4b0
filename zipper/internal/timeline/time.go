package timeline

import (
	"fmt"
	"time"
)

// Time is a count of microseconds since the zero [time.Time]. It fits in 59 bits.
type Time int64

const (
	// Never is the zero time. It is before every fact.
	Never Time = 0
	// Forever is 9999-12-31 UTC, the end of an open version. It is after every fact.
	Forever Time = foreverSeconds * 1e6

	unixEpochSeconds = 62135596800
	foreverSeconds   = unixEpochSeconds + 253402214400
)

// Clamp truncates t to microseconds and brings it within [Never, Forever], as suits a query.
func Clamp(t time.Time) Time {
	seconds := t.Unix()
	if seconds < -unixEpochSeconds {
		return Never
	}
	if seconds >= foreverSeconds-unixEpochSeconds {
		return Forever
	}
	return Time((seconds+unixEpochSeconds)*1e6 + int64(uint32(t.Nanosecond())/1e3))
}

// Check truncates t to microseconds, and refuses it unless it is strictly between Never and Forever.
func Check(t time.Time) (Time, error) {
	at := Clamp(t)
	if at == Never || at == Forever {
		return Never, fmt.Errorf("zipper: time %s is not after the zero time and before 9999-12-31 UTC", t.Format(time.RFC3339Nano))
	}
	return at, nil
}

// CheckPeriod is [Check] for a period, which may end at Forever and must not be empty.
func CheckPeriod(from, to time.Time) (start, end Time, err error) {
	if start, err = Check(from); err != nil {
		return Never, Never, err
	}
	if end = Clamp(to); end <= start {
		err = fmt.Errorf("zipper: the period from %v to %v does not end after it starts (an open one ends at Forever)", start, end)
	}
	return start, end, err
}

// UTC returns t as a [time.Time] in UTC.
func (t Time) UTC() time.Time {
	return time.Unix(int64(uint64(t)/1e6)-unixEpochSeconds, int64(uint64(t)%1e6)*1e3).UTC()
}

// String returns t in RFC 3339.
func (t Time) String() string { return t.UTC().Format(time.RFC3339Nano) }
