// Package hot makes the calls that TestHotCallsAreInlined looks for.
package hot

import "example.com/ashlar.git/ring"

// Calls returns a sum, so that no call is dead code.
func Calls(b *ring.Buffer[int], d *ring.Deque[int]) int {
	b.TryPush(1)
	evicted, _ := b.Overwrite(2)
	oldest, _ := b.TryPop()
	d.PushBack(3)
	d.PushFront(4)
	d.Set(0, b.At(0))
	front, _ := d.PopFront()
	back, _ := d.PopBack()
	for v := range d.All() {
		back += v
	}
	return evicted + oldest + front + back + d.IndexFunc(func(v int) bool { return v > 0 })
}
