package csvio_test

import (
	"fmt"
	"log"
	"os"
	"strings"
	"time"

	"example.com/ashlar.git/zipper"
	"example.com/ashlar.git/zipper/csvio"
)

// Two nightly files go in, and one history comes out.
func Example() {
	var table zipper.Table[string, zipper.Record]
	cfg := csvio.Config{Key: []string{"id"}}
	for i, file := range []string{
		"id,name,title\n007,Ann,manager\n008,Bo,clerk\n",
		"Title;ID;Name;Email\r\ndirector;007;Ann;ann@example.com\r\nclerk;008;Bo;\r\n",
	} {
		night := time.Date(2024, 3, 1+i, 0, 0, 0, 0, time.UTC)
		rows := csvio.ReadRows[string, zipper.Record](strings.NewReader(file), cfg)
		if _, err := table.Merge(night, rows, zipper.MergeOptions{}); err != nil {
			log.Fatal(err)
		}
	}
	if err := csvio.WriteHistory(os.Stdout, &table, cfg); err != nil {
		log.Fatal(err)
	}
	// Output:
	// id,name,title,Email,valid_from,valid_to,version
	// 007,Ann,manager,,2024-03-01,2024-03-02,1
	// 007,Ann,director,ann@example.com,2024-03-02,9999-12-31,2
	// 008,Bo,clerk,,2024-03-01,9999-12-31,1
}

func ExampleReadRows() {
	type Employee struct {
		Name   string
		Salary int
	}
	file := strings.NewReader("id,name,salary\n7,Ann,5200\n8,Bo,lots\n")
	for row, err := range csvio.ReadRows[int, Employee](file, csvio.Config{Key: []string{"id"}}) {
		if err != nil {
			fmt.Println(err)
			break
		}
		fmt.Println(row.Key, row.Value)
	}
	// Output:
	// 7 {Ann 5200}
	// csvio: line 3, column 3 (salary): "lots" is not a 64-bit whole number without separators
}

// A table from Hive, whose end dates are inclusive, carries on in Go.
func ExampleReadVersions() {
	file := strings.NewReader("id,title,start_date,end_date\n7,manager,2010-01-01,2012-12-31\n7,director,2013-01-01,9999-12-31\n")
	cfg := csvio.Config{Key: []string{"id"}, FromColumn: "start_date", ToColumn: "end_date", InclusiveEnd: true}
	var table zipper.Table[int, string]
	if err := table.Import(csvio.ReadVersions[int, string](file, cfg)); err != nil {
		log.Fatal(err)
	}
	for v := range table.History(7) {
		fmt.Println(v.Number, v.Value, v.From.Format(time.DateOnly), v.To.Format(time.DateOnly))
	}
	// Output:
	// 1 manager 2010-01-01 2013-01-01
	// 2 director 2013-01-01 9999-12-31
}
