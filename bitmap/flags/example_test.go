package flags_test

import (
	"fmt"
	"log"

	"example.com/ashlar.git/bitmap/flags"
)

func ExampleNames() {
	const read, write, admin uint8 = 1, 2, 4
	names, err := flags.NewNames(map[string]uint8{"read": read, "write": write, "admin": admin})
	if err != nil {
		log.Fatal(err)
	}
	granted, err := names.Parse("Write, read")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(names.Format(granted), flags.HasAll(granted, read|write), flags.HasAny(granted, admin))
	// Output: read|write true false
}

func ExampleLayout() {
	layout, err := flags.NewLayout[uint32](flags.Spec{Name: "count", Bits: 29}, flags.Spec{Name: "state", Bits: 3})
	if err != nil {
		log.Fatal(err)
	}
	count, _ := layout.Field("count")
	word, _ := layout.Pack(count.Max(), 2)
	word, err = count.Add(word, 1)
	fmt.Println(layout.Unpack(word))
	fmt.Println(err)
	// Output:
	// [536870911 2]
	// flags: value does not fit its field: "count" holds 0 to 536870911, not 536870911+1
}
