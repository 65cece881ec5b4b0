package csvio

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"example.com/ashlar.git/zipper"
	"example.com/ashlar.git/zipper/internal/columns"
	"example.com/ashlar.git/zipper/internal/timeline"
)

const day = 24 * time.Hour

// A period reads a history's own columns.
type period struct {
	file             *file
	from, to, number int // number is -1 if there is no such column
}

func bindPeriod(f *file) (p period, err error) {
	names := f.cfg.periodColumns()
	p = period{file: f, number: -1}
	if p.from, err = f.require(names[0], "set FromColumn"); err != nil {
		return p, err
	}
	if p.to, err = f.require(names[1], "set ToColumn"); err != nil {
		return p, err
	}
	if f.cfg.NumberColumn != "" || find(f.names, names[2]) >= 0 {
		p.number, err = f.require(names[2], "set NumberColumn")
	}
	return p, err
}

func (p period) read() (from, to time.Time, number int, err error) {
	text, _ := p.file.cell(p.from)
	if from, err = columns.ParseTime(text); err != nil {
		return from, to, 0, p.file.errorAt(p.from, err)
	}
	if to, err = p.end(); err == nil {
		_, _, err = timeline.CheckPeriod(from, to)
	}
	if err != nil {
		return from, to, 0, p.file.errorAt(p.to, err)
	}
	if text, null := p.file.cell(p.number); !null && !isBlank(text) {
		if number, err = strconv.Atoi(strings.TrimSpace(text)); err != nil || number < 1 {
			return from, to, 0, p.file.errorAt(p.number, fmt.Errorf("%q is not a version number, from 1", text))
		}
	}
	return from, to, number, nil
}

func (p period) end() (time.Time, error) {
	text, null := p.file.cell(p.to)
	if null || isBlank(text) {
		return zipper.Forever, nil
	}
	end, err := columns.ParseTime(text)
	switch {
	case err != nil:
		return end, err
	case !end.Before(zipper.Forever) || strings.HasPrefix(text, "9999-12-31"): // in whichever time zone it was written
		return zipper.Forever, nil
	case !p.file.cfg.InclusiveEnd:
		return end, nil
	case !isMidnight(end):
		return end, fmt.Errorf("%q is not a date, as InclusiveEnd needs", text)
	default:
		return end.Add(day), nil
	}
}

// formatEnd is the reverse of [period.end].
func (c *Config) formatEnd(end time.Time) (string, error) {
	switch open := !end.Before(zipper.Forever); {
	case open && c.EmptyOpenEnd:
		return "", nil
	case open:
		return "9999-12-31", nil
	case !c.InclusiveEnd:
		return columns.FormatTime(end), nil
	case !isMidnight(end):
		return "", fmt.Errorf("a version ends at %s, and InclusiveEnd needs whole days in UTC", columns.FormatTime(end))
	default:
		return columns.FormatTime(end.Add(-day)), nil
	}
}

func isMidnight(t time.Time) bool { return t.Unix()%int64(day/time.Second) == 0 && t.Nanosecond() == 0 }
