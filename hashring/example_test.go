package hashring_test

import (
	"fmt"
	"log"

	"example.com/ashlar.git/hashring"
)

func Example() {
	ring, err := hashring.New(hashring.Config{}, hashring.Names("cache-a", "cache-b", "cache-c")...)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(ring.Get("user:42"))
	fmt.Println(ring.AppendReplicas(nil, "user:42", 2))

	owner, _ := ring.Get("user:42")
	ring.SetDown(owner, true)
	fmt.Println(ring.Get("user:42"))
	// Output:
	// cache-a true
	// [cache-a cache-b]
	// cache-b true
}

func ExampleRing_AppendReplicas() {
	ring, err := hashring.New(hashring.Config{},
		hashring.Node[string]{Name: "db-1", Value: "east-1", Zone: "east"},
		hashring.Node[string]{Name: "db-2", Value: "east-2", Zone: "east"},
		hashring.Node[string]{Name: "db-3", Value: "east-3", Zone: "east"},
		hashring.Node[string]{Name: "db-4", Value: "west-1", Zone: "west"},
	)
	if err != nil {
		log.Fatal(err)
	}
	var buffer [3]string
	for _, key := range []string{"order:1", "order:2"} {
		fmt.Println(ring.AppendReplicas(buffer[:0], key, 3))
	}
	// Output:
	// [west-1 east-3 east-2]
	// [east-3 west-1 east-1]
}

func ExampleRing_Shares() {
	ring, err := hashring.New(hashring.Config{}, hashring.Node[int]{Name: "small"}, hashring.Node[int]{Name: "large", Weight: 3})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.2f\n", ring.Shares()["large"])
	// Output: 0.75
}

func ExampleRing_PlanTo() {
	ring, err := hashring.New(hashring.Config{}, hashring.Names("a", "b", "c")...)
	if err != nil {
		log.Fatal(err)
	}
	next := ring.Clone()
	if err := next.Add(hashring.Names("d")...); err != nil {
		log.Fatal(err)
	}
	plan, err := ring.PlanTo(next)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.0f%% of the keys move\n", 100*plan.Share())
	for _, key := range []string{"ant", "bee", "cat", "dog", "eel", "fox"} {
		if move, moves := plan.Get(key); moves {
			fmt.Println("copy", key, "from", move.From, "to", move.To)
		}
	}
	// Output:
	// 25% of the keys move
	// copy dog from b to d
}

func ExampleBounded() {
	ring, err := hashring.New(hashring.Config{}, hashring.Names("a", "b", "c", "d")...)
	if err != nil {
		log.Fatal(err)
	}
	bounded, err := hashring.NewBounded(ring, 1.25)
	if err != nil {
		log.Fatal(err)
	}
	for range 80 {
		lease, _ := bounded.Acquire("hot key")
		defer lease.Release() // when the request is done
	}
	for _, name := range ring.AppendReplicas(nil, "hot key", 4) {
		fmt.Println(name, bounded.Load(name))
	}
	// Output:
	// d 25
	// a 25
	// b 25
	// c 5
}

func ExampleNginx() {
	// upstream { hash $arg_k consistent; server 127.0.0.1:18733; server 127.0.0.1:18879; }
	ring, err := hashring.New(hashring.Config{Placement: hashring.Nginx()}, hashring.Names("127.0.0.1:18733", "127.0.0.1:18879")...)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(ring.Get("c40"))
	// Output: 127.0.0.1:18733 true
}

func ExampleSelector() {
	servers := hashring.Servers("127.0.0.1:18298", "127.0.0.1:18570")
	ring, err := hashring.New(hashring.Config{Placement: hashring.Libmemcached()}, servers...)
	if err != nil {
		log.Fatal(err)
	}
	selector := hashring.Selector{Ring: ring} // for memcache.NewFromSelector
	fmt.Println(selector.PickServer("c60"))
	// Output: 127.0.0.1:18298 <nil>
}
