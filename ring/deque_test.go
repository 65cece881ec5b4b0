package ring

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func rotated(vs []int, n int) []int {
	if len(vs) == 0 {
		return nil
	}
	n = (n%len(vs) + len(vs)) % len(vs)
	return slices.Concat(vs[n:], vs[:n])
}

// deleteFirst returns vs without the first n items that match.
func deleteFirst(vs []int, n int, match func(int) bool) []int {
	return slices.DeleteFunc(slices.Clone(vs), func(v int) bool {
		if match(v) {
			n--
			return n >= 0
		}
		return false
	})
}

func TestDequeAgainstASlice(t *testing.T) {
	for seed := range scaled(150) {
		rng, d := newRand(seed), new(Deque[int])
		if start := nearWrap(seed); start != 0 {
			d.sequence = sequence[int]{newSlots[int](minDequeSlots), start, start}
		}
		var model []int
		var next counter
		for range 300 {
			length, n := len(model), rng.IntN(1<<rng.IntN(8))
			i := rng.IntN(length + 1)
			j := i + rng.IntN(length-i+1)
			match := func(v int) bool { return v%(n%5+2) == 0 }
			switch rng.IntN(19) {
			case 0:
				model = append(model, next.one())
				d.PushBack(model[length])
			case 1:
				model = slices.Insert(model, 0, next.one())
				d.PushFront(model[0])
			case 2:
				equal(t, model[:min(1, length)], optional(d.PopFront()))
				model = model[min(1, length):]
			case 3:
				equal(t, model[max(length-1, 0):], optional(d.PopBack()))
				model = model[:max(length-1, 0)]
			case 4:
				model = append(model, next.many(n)...)
				d.PushBackMany(model[length:])
			case 5:
				vs := next.many(n)
				model = append(reversed(vs), model...)
				d.PushFrontMany(vs)
			case 6:
				dst := make([]int, n)
				equal(t, model[:min(n, length)], dst[:d.PopFrontMany(dst)])
				model = model[min(n, length):]
			case 7:
				dst := make([]int, n)
				equal(t, reversed(model[max(length-n, 0):]), dst[:d.PopBackMany(dst)])
				model = model[:max(length-n, 0)]
			case 8, 9:
				vs := next.many(n)
				if first, _ := d.Slices(); n%3 == 0 {
					vs = first[len(first)/2:]
				}
				model = slices.Insert(model, i, vs...)
				d.Insert(i, vs...)
			case 10:
				model = slices.Delete(model, i, j)
				d.Delete(i, j)
			case 11:
				model = model[i:j]
				d.Trim(i, j)
			case 12:
				by := []int{n, -n, i, -i, math.MaxInt, math.MinInt}[rng.IntN(6)]
				model = rotated(model, by)
				d.Rotate(by)
			case 13:
				model = deleteFirst(model, n, match)
				require.Equal(t, length-len(model), d.DeleteFirstFunc(n, match))
			case 14:
				model = reversed(deleteFirst(reversed(model), n, match))
				require.Equal(t, length-len(model), d.DeleteLastFunc(n, match))
			case 15:
				model = slices.DeleteFunc(model, match)
				require.Equal(t, length-len(model), d.DeleteFunc(match))
			case 16:
				if i < length {
					model[i] = next.one()
					d.Set(i, model[i])
				}
			case 17:
				d.Reserve(n)
				require.GreaterOrEqual(t, d.Cap(), n)
			case 18:
				original := d
				d = d.Clone()
				original.Clear()
				checkSequence(t, &original.sequence, nil, rng)
			}
			checkSequence(t, &d.sequence, model, rng)
			require.LessOrEqual(t, d.Cap(), max(8*d.Len()+7, 2*d.floor, 2*minDequeSlots))
			require.Equal(t, slices.IndexFunc(model, match), d.IndexFunc(match))
			last := slices.IndexFunc(reversed(model), match)
			if last >= 0 {
				last = len(model) - 1 - last
			}
			require.Equal(t, last, d.LastIndexFunc(match))
		}
	}
}

// Moves go wrong where a range wraps or the storage is nearly full, so try them all.
func TestDequeEditsAtEveryOffset(t *testing.T) {
	const size = 16
	for head := range uint(size) {
		for length := range size + 1 {
			try := func(want []int, edit func(*Deque[int])) {
				d := &Deque[int]{sequence: sequence[int]{newSlots[int](size), head, head}}
				d.PushBackMany(count(1, length+1))
				edit(d)
				padded := make([]int, size)
				copy(padded, want)
				got := make([]int, size)
				d.slots.read(d.head, got)
				equal(t, padded, got)
				equal(t, want, d.AppendTo(nil))
			}
			for i := range length + 1 {
				try(rotated(count(1, length+1), i), func(d *Deque[int]) { d.Rotate(i) })
				try(rotated(count(1, length+1), -i), func(d *Deque[int]) { d.Rotate(-i) })
				for n := range size - length + 1 {
					vs := count(100, 100+n)
					try(slices.Insert(count(1, length+1), i, vs...), func(d *Deque[int]) { d.Insert(i, vs...) })
				}
				for j := i; j <= length; j++ {
					try(slices.Delete(count(1, length+1), i, j), func(d *Deque[int]) { d.Delete(i, j) })
				}
			}
		}
	}
}

func TestDequePushAfterShrinkingToAnyLength(t *testing.T) {
	for keep := range 130 {
		d := dequeOf(count(0, 1024)...)
		for d.Len() > keep {
			d.PopFront()
		}
		d = d.Clone() // a clone's storage is the tightest: exactly full at a power of two
		d.PushBack(1024)
		d.PushFront(1023 - keep)
		equal(t, count(1023-keep, 1025), d.AppendTo(nil))

		d = dequeOf(count(0, 1024)...)
		d.Trim(1024-keep, 1024)
		for d.Len() <= 2*keep+minDequeSlots {
			d.PushBack(1024 - keep + d.Len())
		}
		equal(t, count(1024-keep, 1024-keep+d.Len()), d.AppendTo(nil))
	}
}

func TestDequeStorage(t *testing.T) {
	var d Deque[int64]
	cycle := func(n int) {
		for i := range n {
			d.PushBack(int64(i))
		}
		for range n / 2 {
			d.PopFront()
			d.PopBack()
		}
	}
	cycle(100_000)
	require.LessOrEqual(t, d.Cap(), 16, "one burst leaves nothing behind")
	cycle(1000)
	require.Zero(t, testing.AllocsPerRun(5, func() { cycle(1000) }), "repeated bursts stop allocating")
	cycle(100_000)
	require.Equal(t, maxKeptBytes/8, d.Cap())

	d.Reserve(100_000)
	require.Zero(t, testing.AllocsPerRun(1, func() { cycle(100_000); d.Clear() }))
	d.Reserve(0)
	require.Equal(t, minDequeSlots, d.Cap())
}

func TestDequeKeepsItsItemsIfMatchPanics(t *testing.T) {
	d := dequeOf(count(1, 10)...)
	require.Panics(t, func() { d.DeleteFunc(func(v int) bool { return 10/(7-v) < 3 }) })
	require.ElementsMatch(t, count(1, 10), d.AppendTo(nil))
}

func TestEmptyItems(t *testing.T) {
	d := dequeOf(make([]struct{}, 1000)...)
	d.Insert(3, struct{}{})
	d.Clear()
	d.PushBackMany(make([]struct{}, 100))
	require.Equal(t, 100, d.Len())
	q := NewQueue[struct{}](1)
	require.NoError(t, q.TryPush(struct{}{}))
	require.ErrorIs(t, q.TryPush(struct{}{}), ErrFull)
}
