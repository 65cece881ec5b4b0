package zipper_test

import (
	"errors"
	"fmt"
	"log"
	"time"

	"example.com/ashlar.git/zipper"
)

func january(year int) time.Time { return time.Date(year, 1, 1, 0, 0, 0, 0, time.UTC) }

func printHistory[V any](table *zipper.Table[string, V], key string) {
	for v := range table.History(key) {
		fmt.Println(v.Number, v.From.Format(time.DateOnly), v.To.Format(time.DateOnly), v.Value)
	}
}

// career gives Ann's promotions, the second of them late.
func career() *zipper.Table[string, string] {
	titles := new(zipper.Table[string, string])
	_, err := titles.Apply(
		zipper.Event[string, string]{Key: "ann", Value: "manager", At: january(2010)},
		zipper.Event[string, string]{Key: "ann", Value: "general manager", At: january(2016)},
		zipper.Event[string, string]{Key: "ann", Value: "director", At: january(2013)},
	)
	if err != nil {
		log.Fatal(err)
	}
	return titles
}

func Example() {
	var titles zipper.Table[string, string]
	for year, title := range map[int]string{2010: "manager", 2013: "director", 2016: "general manager"} { // in any order
		if _, err := titles.Apply(zipper.Event[string, string]{Key: "ann", Value: title, At: january(year)}); err != nil {
			log.Fatal(err)
		}
	}
	fmt.Println(titles.Get("ann", january(2014)))
	for v := range titles.History("ann") {
		fmt.Println(v.Number, v.From.Year(), v.To.Year(), v.Value)
	}
	// Output:
	// director true
	// 1 2010 2013 manager
	// 2 2013 2016 director
	// 3 2016 9999 general manager
}

func ExampleTable_Merge() {
	titles := career()
	staff := []zipper.Row[string, string]{{Key: "ann", Value: "general manager"}, {Key: "bo", Value: "clerk"}}
	changes, err := titles.Merge(january(2018), zipper.Rows(staff), zipper.MergeOptions{})
	fmt.Printf("%+v %v\n", changes, err)

	_, err = titles.Merge(january(2019), zipper.Rows(staff[:0]), zipper.MergeOptions{})
	fmt.Println(errors.Is(err, zipper.ErrMassDelete), titles.Len())
	// Output:
	// {Inserted:1 Updated:0 Deleted:0 Unchanged:1} <nil>
	// true 2
}

func ExampleTable_MergeReport() {
	staff := []zipper.Row[string, string]{{Key: "ann", Value: "chair"}}
	report, err := career().MergeReport(january(2020), zipper.Rows(staff), zipper.MergeOptions{DryRun: true})
	if err != nil {
		log.Fatal(err)
	}
	for change := range report.All() {
		fmt.Println(change.Key, change.Kind, "from", change.Before, "to", change.After)
	}
	// Output: ann updated from general manager to chair
}

// The promotion of 2013 is back-dated by a year.
func ExampleTable_SetPortion() {
	titles := career()
	if err := titles.SetPortion("ann", "director", january(2012), january(2013)); err != nil {
		log.Fatal(err)
	}
	printHistory(titles, "ann")
	// Output:
	// 1 2010-01-01 2012-01-01 manager
	// 2 2012-01-01 2016-01-01 director
	// 3 2016-01-01 9999-12-31 general manager
}

func ExampleTable_GetMany() {
	signers, signed := []string{"ann", "ann", "bo"}, []time.Time{january(2011), january(2015), january(2015)}
	titles, found := make([]string, 3), make([]bool, 3)
	career().GetMany(signers, signed, titles, found)
	fmt.Printf("%q %v\n", titles, found)
	// Output: ["manager" "director" ""] [true true false]
}

func ExampleTable_Diff() {
	for change := range career().Diff(january(2011), january(2017)) {
		fmt.Println(change.Key, change.Kind, "from", change.Before, "to", change.After)
	}
	// Output: ann updated from manager to general manager
}

func ExampleTable_Prune() {
	titles := career()
	fmt.Println(titles.Prune(january(2014)))
	printHistory(titles, "ann")
	// Output:
	// 1 <nil>
	// 2 2013-01-01 2016-01-01 director
	// 3 2016-01-01 9999-12-31 general manager
}

// A new phone number overwrites the old one, and a new title starts a version.
func ExampleNew() {
	type Employee struct{ Title, Phone string }
	staff, err := zipper.New[string](zipper.Config[Employee]{Equal: func(a, b Employee) bool { return a.Title == b.Title }})
	if err != nil {
		log.Fatal(err)
	}
	for i, e := range []Employee{{"manager", "x100"}, {"manager", "x200"}, {"director", "x200"}} {
		if _, err := staff.Apply(zipper.Event[string, Employee]{Key: "ann", Value: e, At: january(2010 + i)}); err != nil {
			log.Fatal(err)
		}
	}
	printHistory(staff, "ann")
	// Output:
	// 1 2010-01-01 2012-01-01 {manager x200}
	// 2 2012-01-01 9999-12-31 {director x200}
}

func ExampleRecord() {
	record, err := zipper.NewRecord(map[string]string{"Name": "Ann", "Title": "director"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(record)
	fmt.Println(record.Get("title"))
	// Output:
	// {Name: "Ann", Title: "director"}
	// director true
}
