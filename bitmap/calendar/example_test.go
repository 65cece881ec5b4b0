package calendar_test

import (
	"fmt"
	"log"
	"time"

	"example.com/ashlar.git/bitmap/calendar"
)

func Example() {
	visits := calendar.New(time.FixedZone("UTC+9", 9*60*60))
	for _, day := range []int{3, 4, 5, 9, 10} {
		// At 20:00 UTC it is already the next day in the calendar's zone.
		if _, err := visits.CheckIn(time.Date(2026, time.March, day, 20, 0, 0, 0, time.UTC)); err != nil {
			log.Fatal(err)
		}
	}
	fmt.Println(visits.CountMonth(2026, time.March))
	fmt.Println(visits.LongestStreak())
	fmt.Println(visits.CurrentStreak(time.Date(2026, time.March, 12, 3, 0, 0, 0, time.UTC)))
	// Output:
	// 5
	// {2026-03-04 2026-03-06 3}
	// {2026-03-10 2026-03-11 2}
}
