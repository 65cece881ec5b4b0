package guava_test

import (
	"bytes"
	"fmt"
	"log"
	"os"

	"example.com/ashlar.git/bloom/guava"
)

func Example() {
	// Java wrote this file with BloomFilter.create(Funnels.stringFunnel(UTF_8), 1000, 0.01).
	data, err := os.ReadFile("testdata/string_utf8.bin")
	if err != nil {
		log.Fatal(err)
	}
	var f guava.Filter[string]
	if err := f.UnmarshalBinary(data); err != nil {
		log.Fatal(err)
	}
	fmt.Println(f.Contains("https://example.com/page/7"), f.Contains("from Go"))

	f.Add("from Go")
	var forJava bytes.Buffer // BloomFilter.readFrom takes this
	if _, err := f.WriteTo(&forJava); err != nil {
		log.Fatal(err)
	}
	fmt.Println(f.Contains("from Go"), forJava.Len())
	// Output:
	// true false
	// true 1206
}
