package ring

import "slices"

// Insert adds vs before item i, or at the back if i is Len. It moves whichever
// side is shorter, and panics unless 0 <= i <= Len.
func (d *Deque[T]) Insert(i int, vs ...T) {
	d.checkRange(i, d.Len())
	vs = d.slots.detach(vs)
	if len(vs) > len(d.slots)-d.Len() {
		d.makeRoom(len(vs))
	}
	if n, after := uint(len(vs)), d.Len()-i; i < after {
		d.slots.move(d.head-n, d.head, i)
		d.head -= n
	} else {
		d.slots.move(d.head+uint(i)+n, d.head+uint(i), after)
		d.tail += n
	}
	if len(vs) == 1 {
		*d.slots.at(d.head + uint(i)) = vs[0]
	} else {
		d.slots.write(d.head+uint(i), vs)
	}
}

// Delete removes items i to j-1, as [slices.Delete] does. It moves whichever side
// is shorter, and panics unless 0 <= i <= j <= Len.
func (d *Deque[T]) Delete(i, j int) {
	d.checkRange(i, j)
	if n, after := j-i, d.Len()-j; i < after {
		d.slots.move(d.head+uint(n), d.head, i)
		d.dropFront(n)
	} else {
		d.slots.move(d.head+uint(i), d.head+uint(j), after)
		d.dropBack(n)
	}
	d.shrink()
}

// Trim keeps only items i to j-1, in time proportional to the items removed. It
// panics unless 0 <= i <= j <= Len.
func (d *Deque[T]) Trim(i, j int) {
	d.checkRange(i, j)
	d.dropBack(d.Len() - j)
	d.dropFront(i)
	d.shrink()
}

// DeleteFunc removes every item that matches, in one pass, and returns how many.
// Here and in the other searches, match must not change the deque.
func (d *Deque[T]) DeleteFunc(match func(T) bool) int { return d.DeleteFirstFunc(d.Len(), match) }

// DeleteFirstFunc removes the first n items that match, or all if there are fewer,
// and returns how many. It panics if n is negative.
func (d *Deque[T]) DeleteFirstFunc(n int, match func(T) bool) int {
	kept, deleted := d.sift(d.head, 1, n, match)
	d.Delete(kept, kept+deleted)
	return deleted
}

// DeleteLastFunc is [Deque.DeleteFirstFunc] from the back.
func (d *Deque[T]) DeleteLastFunc(n int, match func(T) bool) int {
	kept, deleted := d.sift(d.tail-1, ^uint(0), n, match)
	d.Delete(d.Len()-kept-deleted, d.Len()-kept)
	return deleted
}

// sift walks from pos by step until n items have matched, and packs those that did
// not towards pos. It swaps, so that no item is lost if match panics.
func (d *Deque[T]) sift(pos, step uint, n int, match func(T) bool) (kept, matched int) {
	checkCount(n)
	slots, length := d.slots, d.Len()
	for to := pos; matched < n && kept+matched < length; pos += step {
		if item := slots.at(pos); match(*item) {
			matched++
		} else {
			place := slots.at(to)
			*place, *item = *item, *place
			to += step
			kept++
		}
	}
	return kept, matched
}

// Rotate moves n items from the front to the back, or -n from the back to the
// front. Any n is legal, and at most half of the items are copied.
func (d *Deque[T]) Rotate(n int) {
	if n != 1 || d.head == d.tail {
		d.rotate(n)
		return
	}
	v := d.slots.take(d.head) // a round robin, the common case
	*d.slots.at(d.tail) = v
	d.head++
	d.tail++
}

func (d *Deque[T]) rotate(n int) {
	length := d.Len()
	if length < 2 {
		return
	}
	if n > length/2 || n < -length/2 {
		if n = (n%length + length) % length; n > length/2 {
			n -= length
		}
	}
	// Seen around the circle, the moved items only cross the gap of free slots.
	if gap := len(d.slots) - length; gap > 0 && n > 0 {
		d.slots.move(d.head-uint(gap), d.head, n)
		d.slots.zero(d.head+uint(max(n-gap, 0)), min(n, gap))
	} else if gap > 0 {
		from := d.tail + uint(n)
		d.slots.move(from+uint(gap), from, -n)
		d.slots.zero(from, min(-n, gap))
	}
	d.head += uint(n)
	d.tail += uint(n)
}

// IndexFunc returns the index of the first item that matches, or -1.
func (d *Deque[T]) IndexFunc(match func(T) bool) (i int) {
	inlined(func() { // so that match is inlined too
		first, second := d.Slices()
		if i = slices.IndexFunc(first, match); i < 0 {
			if i = slices.IndexFunc(second, match); i >= 0 {
				i += len(first)
			}
		}
	})
	return i
}

// LastIndexFunc returns the index of the last item that matches, or -1.
func (d *Deque[T]) LastIndexFunc(match func(T) bool) (i int) {
	inlined(func() {
		slots, head := d.slots, d.head
		for i = d.Len() - 1; i >= 0 && !match(*slots.at(head + uint(i))); {
			i--
		}
	})
	return i
}
