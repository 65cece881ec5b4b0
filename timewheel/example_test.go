package timewheel_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"example.com/ashlar.git/timewheel"
)

func ExampleScheduler_AfterFunc() {
	s, err := timewheel.New(timewheel.Config{})
	if err != nil {
		log.Fatal(err)
	}
	defer s.Close()

	timedOut := make(chan string)
	idle := s.AfterFunc(time.Minute, func() { timedOut <- "connection closed" })
	fmt.Println(idle.Reset(5 * time.Millisecond))
	fmt.Println(<-timedOut)
	fmt.Println(idle.Stop())
	// Output:
	// true
	// connection closed
	// false
}

func ExampleScheduler_Every() {
	s, err := timewheel.New(timewheel.Config{})
	if err != nil {
		log.Fatal(err)
	}

	beats, enough := 0, make(chan struct{})
	s.Every(2*time.Millisecond, func() { // runs never overlap, so beats needs no lock
		beats++
		fmt.Println("beat", beats)
		if beats == 3 {
			s.Close()
			close(enough)
		}
	})
	<-enough
	fmt.Println(s.Shutdown(context.Background()))
	// Output:
	// beat 1
	// beat 2
	// beat 3
	// <nil>
}

// topOfTheHour is a Schedule. So is what robfig/cron's ParseStandard returns.
type topOfTheHour struct{}

func (topOfTheHour) Next(t time.Time) time.Time { return t.Truncate(time.Hour).Add(time.Hour) }

func ExampleScheduler_Schedule() {
	s, err := timewheel.New(timewheel.Config{})
	if err != nil {
		log.Fatal(err)
	}
	defer s.Close()

	job := s.Schedule(topOfTheHour{}, func() { log.Print("rotating the logs") })
	fmt.Println(s.Len(), job.Stop(), s.Len())
	// Output: 1 true 0
}

func ExampleDelayQueue() {
	unpaid := timewheel.NewDelayQueue[string, int](time.Millisecond)
	defer unpaid.Close()

	// Set fails only once the queue is closed.
	_ = unpaid.Set("order-1", 250, 2*time.Millisecond)
	_ = unpaid.Set("order-2", 990, 5*time.Millisecond)
	unpaid.Delete("order-1") // paid in time

	order, err := unpaid.Pop(context.Background())
	fmt.Println(order.Key, order.Value, err)
	// Output: order-2 990 <nil>
}

func ExampleDelayQueue_All() {
	old := timewheel.NewDelayQueue[string, int](time.Second)
	_ = old.Set("order-1", 250, 30*time.Minute)
	old.Close()

	restored := timewheel.NewDelayQueue[string, int](time.Second)
	for item := range old.All() {
		_ = restored.SetAt(item.Key, item.Value, item.Due)
	}
	fmt.Println(restored.Get("order-1"))
	// Output: 250 true
}

func ExampleWheel() {
	start := time.Date(2030, 1, 1, 9, 0, 0, 0, time.UTC)
	w := timewheel.NewWheel[string](start, time.Second)
	w.Add(start.Add(90*time.Minute), "lunch")
	w.Add(start.Add(2500*time.Millisecond), "coffee")
	meeting := w.Add(start.Add(time.Hour), "meeting")
	w.Cancel(meeting)

	// A simulation jumps from one event to the next.
	for now, ok := w.Next(); ok; now, ok = w.Next() {
		w.Advance(now, func(event string) { fmt.Println(now.Format(time.TimeOnly), event) })
	}
	// Output:
	// 09:00:03 coffee
	// 10:30:00 lunch
}
