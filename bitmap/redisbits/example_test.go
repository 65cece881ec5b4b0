package redisbits_test

import (
	"fmt"
	"log"

	"example.com/ashlar.git/bitmap/redisbits"
)

func Example() {
	value := redisbits.Bitmap("\x80\x01") // as GET returned it
	value.SetBit(20, true)
	fmt.Println(value.BitCount(), value.BitPosFrom(true, 1))

	offsets, err := value.ToDense()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(offsets)
	fmt.Printf("%q\n", []byte(redisbits.FromDense(offsets))) // for SET
	// Output:
	// 3 15
	// {0,15,20}
	// "\x80\x01\b"
}

func ExampleBitmap_IncrField() {
	var counters redisbits.Bitmap
	third := redisbits.Field{Bits: 4, Offset: 2 * 4}
	fmt.Println(counters.IncrField(third, 9, redisbits.Saturate))
	fmt.Println(counters.IncrField(third, 9, redisbits.Saturate))
	// Output:
	// 9 <nil>
	// 15 <nil>
}

func ExampleSegments() {
	segments, err := redisbits.NewSegments(redisbits.Config{Prefix: "active:"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(segments.Locate(1<<40 + 7))
	// Output: active:16777216 7
}
