package ring

import (
	"fmt"
	"math"
	"math/bits"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"
	"weak"

	"github.com/stretchr/testify/require"
)

func newRand(seed int) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 1)) }

// scaled returns n, or a tenth of it under -short.
func scaled(n int) int {
	if testing.Short() {
		return n / 10
	}
	return n
}

// count returns from, from+1, ..., to-1.
func count(from, to int) []int {
	vs := make([]int, 0, to-from)
	for v := from; v < to; v++ {
		vs = append(vs, v)
	}
	return vs
}

// counter deals out distinct items above zero, so that an empty slot shows.
type counter int

func (c *counter) one() int { return c.many(1)[0] }

func (c *counter) many(n int) []int {
	*c += counter(n)
	return count(int(*c)-n+1, int(*c)+1)
}

// nearWrap returns a position from which a test soon crosses the end of uint or int.
func nearWrap(seed int) uint { return []uint{0, math.MaxUint - 20, math.MaxInt - 20}[seed%3] }

func equal[T comparable](t *testing.T, want, got []T) {
	if !slices.Equal(want, got) {
		t.Helper()
		t.Fatalf("got %v, want %v", got, want)
	}
}

func reversed(vs []int) []int {
	vs = slices.Clone(vs)
	slices.Reverse(vs)
	return vs
}

// checkSequence compares every reading method with the model, and checks the invariants.
func checkSequence(t *testing.T, s *sequence[int], model []int, rng *rand.Rand) {
	t.Helper()
	require.Equal(t, len(model), s.Len())
	require.LessOrEqual(t, bits.OnesCount(uint(len(s.slots))), 1)
	live := slices.DeleteFunc(slices.Clone(s.slots), func(v int) bool { return v == 0 })
	require.Equal(t, len(model), len(live), "slots outside the items must be zero")

	first, second := s.Slices()
	equal(t, model, slices.Concat(first, second))
	require.Equal(t, len(model), cap(first)+cap(second))
	equal(t, model, slices.Collect(s.All()))
	equal(t, reversed(model), slices.Collect(s.Backward()))
	equal(t, append([]int{-1}, model...), s.AppendTo([]int{-1}))

	from, dst := rng.IntN(len(model)+1), make([]int, rng.IntN(len(model)+2))
	equal(t, model[from:min(from+len(dst), len(model))], dst[:s.CopyTo(dst, from)])

	front, hasFront := s.Front()
	back, hasBack := s.Back()
	equal(t, []bool{len(model) > 0, len(model) > 0}, []bool{hasFront, hasBack})
	if len(model) > 0 {
		i := rng.IntN(len(model))
		equal(t, []int{model[0], model[len(model)-1], model[i]}, []int{front, back, s.At(i)})
	}
}

func dequeOf[T any](vs ...T) *Deque[T] {
	d := new(Deque[T])
	d.PushBackMany(vs)
	return d
}

func TestIteratingWhileChanging(t *testing.T) {
	visit := func(backward bool, change func(d *Deque[int], v int)) (seen []int) {
		d := dequeOf(count(0, 100)...)
		items := d.All()
		if backward {
			items = d.Backward()
		}
		for v := range items {
			seen = append(seen, v)
			change(d, v)
		}
		return seen
	}
	all := count(0, 100)
	push := func(d *Deque[int], v int) { d.PushBack(v); d.PushFront(v) }
	equal(t, all, visit(false, push))
	equal(t, reversed(all), visit(true, push))
	equal(t, all, visit(false, func(d *Deque[int], _ int) { d.PopFront() }))
	equal(t, all[:50], visit(false, func(d *Deque[int], _ int) { d.PopBack() }))
	equal(t, reversed(all), visit(true, func(d *Deque[int], _ int) { d.PopBack() }))
	equal(t, reversed(all[50:]), visit(true, func(d *Deque[int], _ int) { d.PopFront() }))
	equal(t, all[:1], visit(false, func(d *Deque[int], _ int) { d.Clear() }))
	require.LessOrEqual(t, len(visit(false, func(d *Deque[int], v int) { d.Insert(50, v); d.Rotate(-1) })), 100)
}

func TestIteratorsStop(t *testing.T) {
	d := dequeOf(1, 2, 3)
	var seen []int
	once := func(v int) bool { seen = append(seen, v); return false }
	d.All()(once)
	d.Backward()(once)
	equal(t, []int{1, 3}, seen)
}

func TestMisusePanicsWithThePackageName(t *testing.T) {
	d, b := dequeOf(1, 2, 3), NewBuffer[int](4)
	r, _ := NewPipe(1)
	for i, misuse := range []func(){
		func() { NewBuffer[int](0) },
		func() { NewBuffer[struct{}](math.MaxInt) },
		func() { NewQueue[int](-1) },
		func() { NewSPSC[int](0) },
		func() { NewBytes(0) },
		func() { NewLastBytes(0) },
		func() { NewPipe(0) },
		func() { b.At(0) },
		func() { b.Discard(-1) },
		func() { d.At(-1) },
		func() { d.At(3) },
		func() { d.Set(3, 0) },
		func() { d.Insert(-1, 0) },
		func() { d.Insert(4, 0) },
		func() { d.Delete(2, 1) },
		func() { d.Delete(0, 4) },
		func() { d.Trim(-1, 1) },
		func() { d.CopyTo(nil, 4) },
		func() { d.Reserve(-1) },
		func() { d.Reserve(math.MaxInt) },
		func() { d.DeleteLastFunc(-1, nil) },
		func() { dequeOf(struct{}{}).PushBackMany(make([]struct{}, math.MaxInt)) },
		func() { NewBytes(1).Peek(-1) },
		func() { NewBytes(1).Discard(-1) },
		func() { _, _, _ = r.Peek(-1) },
		func() { _, _ = r.Discard(-1) },
	} {
		func() {
			defer func() { require.Regexp(t, "^ring: ", fmt.Sprint(recover()), "misuse %d", i) }()
			misuse()
		}()
	}
	equal(t, []int{1, 2, 3}, d.AppendTo(nil))
}

func TestRemovedPointersAreFreed(t *testing.T) {
	type item = *[64]byte
	ctx, dst := t.Context(), func() []item { return make([]item, 1) }
	d, b, q, s := new(Deque[item]), NewBuffer[item](3), NewQueue[item](3), NewSPSC[item](3)
	for name, pass := range map[string]func(item){
		"Buffer.TryPop":      func(v item) { b.TryPush(v); b.TryPop() },
		"Buffer.Overwrite":   func(v item) { b.TryPush(v); b.PushMany([]item{nil, nil}); b.Overwrite(nil); b.Clear() },
		"Deque.PopFront":     func(v item) { d.PushBack(v); d.PopFront() },
		"Deque.PopBack":      func(v item) { d.PushFront(v); d.PopBack() },
		"Queue.Pop":          func(v item) { _ = q.Push(ctx, v); _, _ = q.Pop(ctx) },
		"Queue.TryPop":       func(v item) { _ = q.TryPush(v); _, _ = q.TryPop() },
		"SPSC.PopMany":       func(v item) { _ = s.TryPush(v); _, _ = s.PopMany(ctx, dst()) },
		"Deque.PopFrontMany": func(v item) { d.PushBack(v); d.PopFrontMany(dst()) },
	} {
		v := new([64]byte)
		ref := weak.Make(v)
		pass(v)
		runtime.GC()
		require.Nil(t, ref.Value(), name)
	}
	runtime.KeepAlive([]any{d, b, q, s})
}

func TestHotCallsDoNotAllocate(t *testing.T) {
	ctx, batch, text := t.Context(), make([]int, 4), make([]byte, 40)
	d, b, q, s, last := dequeOf(1), NewBuffer[int](3), NewQueue[int](8), NewSPSC[int](8), NewLastBytes(50)
	r, w := NewPipe(100)
	require.Zero(t, testing.AllocsPerRun(100, func() {
		b.TryPush(1)
		b.Overwrite(b.At(0))
		b.OverwriteMany(batch)
		b.TryPop()
		d.PushFront(1)
		d.Insert(1, 2)
		d.Rotate(1)
		d.PopBack()
		d.Delete(0, 1)
		for v := range d.All() {
			batch[0] = v
		}
		for _, q := range []*handoff[int]{&q.handoff, &s.handoff} {
			_, _ = q.TryPop()
			_ = q.Push(ctx, 1)
			_, _ = q.PushMany(ctx, batch)
			_, _ = q.Pop(ctx)
			_, _ = q.PopMany(ctx, batch)
		}
		_, _ = last.Write(text)
		_, _ = w.Write(text)
		_, _, _ = r.Peek(10)
		_, _ = r.Discard(10)
		_, _ = r.Read(text)
	}))
}
