package calendar

import (
	"encoding/json"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"
	_ "time/tzdata"

	"github.com/stretchr/testify/require"

	"example.com/ashlar.git/internal/envelope/envelopetest"
)

// must takes the results of a call that cannot fail here.
func must[V any](value V, err error) V {
	if err != nil {
		panic(err)
	}
	return value
}

func TestDates(t *testing.T) {
	require.Equal(t, []Date{MinDate, -1, 0, MaxDate},
		[]Date{must(DateOf(1, 1, 1)), must(ParseDate("1969-12-31")), must(DateOf(1970, 1, 1)), must(DateOf(9999, 12, 31))})
	require.Equal(t, time.Thursday, must(DateOf(2024, 2, 29)).Weekday())
	for _, bad := range [][3]int{{2023, 2, 29}, {2024, 13, 1}, {2024, 1, 0}, {0, 12, 31}, {10000, 1, 1}, {math.MaxInt32, 1, 1}} {
		_, err := DateOf(bad[0], time.Month(bad[1]), bad[2])
		require.Error(t, err, "%v", bad)
	}
	var dates []Date
	require.NoError(t, json.Unmarshal([]byte(`["2024-02-29"]`), &dates))
	require.Equal(t, `["2024-03-01"]`, string(must(json.Marshal([]Date{dates[0] + 1}))))
	require.Error(t, json.Unmarshal([]byte(`["2023-02-29"]`), &dates))
}

func TestDaysAreCivilDatesInTheZone(t *testing.T) {
	for _, name := range []string{"America/New_York", "America/Sao_Paulo", "Asia/Kathmandu", "Pacific/Kiritimati"} {
		zone := must(time.LoadLocation(name))
		c, checkIns := New(zone), 0
		end := time.Date(2019, 1, 1, 0, 0, 0, 0, zone)
		for at := time.Date(2018, 1, 1, 0, 0, 0, 0, zone).UTC(); at.Before(end); at = at.Add(3*time.Hour + time.Minute) {
			require.Equal(t, at.In(zone).Format(time.DateOnly), c.DateAt(at).String())
			if must(c.CheckIn(at)) {
				checkIns++
			}
		}
		require.Equal(t, []int{365, 28, 31, 0}, []int{checkIns, c.CountMonth(2018, 2), c.CountMonth(2018, 12), c.CountMonth(2019, 1)})
		require.Equal(t, 365, c.CurrentStreak(end.Add(24*time.Hour-1)).Days, "it ended yesterday, so it is alive")
		require.Zero(t, c.CurrentStreak(end.Add(24*time.Hour)))
	}
	require.Equal(t, Date(-1), new(Calendar).DateAt(time.Unix(-1, 0)))
}

func TestMatchesModel(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for _, middle := range []Date{0, 20000, MinDate + 200, MaxDate - 200} {
		c, model := new(Calendar), map[Date]bool{}
		pick := func() Date { return middle + Date(rng.IntN(401)) - 200 }
		for step := range 150 {
			for d, n, add := pick(), rng.IntN(1<<rng.IntN(8)), rng.IntN(2) == 0; n >= 0 && d <= middle+200; d, n = d+1, n-1 {
				if add {
					require.Equal(t, !model[d], must(c.Add(d)))
					model[d] = true
				} else {
					require.Equal(t, model[d], c.Remove(d))
					delete(model, d)
				}
			}
			if step%50 == 49 {
				c.Clear()
				clear(model)
			}
			checkCalendar(t, c, model, pick(), pick())
		}
	}
}

func checkCalendar(t *testing.T, c *Calendar, model map[Date]bool, first, today Date) {
	dates := slices.Sorted(maps.Keys(model))
	var streaks []Streak
	var longest, current Streak
	between := 0
	for _, d := range dates {
		if !model[d-1] {
			streaks = append(streaks, Streak{First: d})
		}
		streak := &streaks[len(streaks)-1]
		streak.Last, streak.Days = d, streak.Days+1
		if streak.Days > longest.Days {
			longest = *streak
		}
		if d == today || d == today-1 {
			current = *streak
		}
		if first <= d && d <= today {
			between++
		}
	}
	require.Equal(t, dates, slices.Collect(c.All()))
	slices.Reverse(dates)
	require.Equal(t, dates, slices.Collect(c.Backward()))
	require.Equal(t, streaks, slices.Collect(c.Streaks()))
	require.Equal(t, longest, c.LongestStreak())
	require.Equal(t, current, c.CurrentStreak(today.midnightUTC()))
	require.Equal(t, []int{between, len(dates), len(dates)},
		[]int{c.CountRange(first, today), c.CountRange(math.MinInt32, math.MaxInt32), c.Count()})
	require.Equal(t, model[first], c.Contains(first))
}

func TestDatesOutOfRange(t *testing.T) {
	var c Calendar
	require.True(t, must(c.Add(MaxDate)) && must(c.Add(MinDate)))
	for _, d := range []Date{MinDate - 1, MaxDate + 1, math.MinInt32, math.MaxInt32} {
		_, err := c.Add(d)
		require.ErrorContains(t, err, "not in the years 1 to 9999")
		require.False(t, c.Contains(d) || c.Remove(d))
	}
	_, err := c.CheckIn(time.Unix(1<<32*secondsPerDay, 0))
	require.Error(t, err)
	require.Equal(t, []Date{MinDate, MaxDate}, slices.Collect(c.All()))
}

func sample(zone *time.Location) *Calendar {
	c := New(zone)
	for _, d := range []Date{20000, 20001, 19900, 20200} {
		must(c.Add(d))
	}
	return c
}

func fresh() *Calendar { return new(Calendar) }

func TestStoredBytes(t *testing.T) {
	tokyo := sample(must(time.LoadLocation("Asia/Tokyo")))
	envelopetest.Check(t, tokyo, fresh)
	envelopetest.Check(t, fresh(), fresh)
	loaded := fresh()
	require.NoError(t, loaded.UnmarshalBinary(envelopetest.Golden(t, "calendar-v1.bin", tokyo)))
	require.Equal(t, "Asia/Tokyo", loaded.Zone().String())
	require.Equal(t, slices.Collect(tokyo.All()), slices.Collect(loaded.All()))

	// A fixed zone's name says nothing about it.
	for _, name := range []string{"", "Asia/Tokyo"} {
		require.NoError(t, loaded.UnmarshalBinary(envelopetest.Marshal(t, sample(time.FixedZone(name, -3600)))))
		require.Equal(t, Date(-1), loaded.DateAt(time.Unix(0, 0)))
	}
	data := envelopetest.Marshal(t, tokyo)
	data[18] = 'x'
	require.ErrorContains(t, loaded.UnmarshalBinary(envelopetest.Reseal(data)), `zone "Axia/Tokyo" is not known`)
	data[34] = 0x7f
	require.ErrorIs(t, loaded.UnmarshalBinary(envelopetest.Reseal(data)), ErrCorrupt)
}

func FuzzCalendar(f *testing.F) {
	envelopetest.Fuzz(f, fresh, func(t *testing.T, c *Calendar) {
		require.Equal(t, c.Count(), c.CountRange(MinDate, MaxDate))
		must(c.Add(0))
		require.Positive(t, c.LongestStreak().Days)
	}, sample(nil), sample(time.FixedZone("east", 3600)))
}
