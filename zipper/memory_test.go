package zipper_test

import (
	"runtime"
	"testing"
	"time"
	"weak"

	"github.com/stretchr/testify/require"

	"example.com/ashlar.git/zipper"
)

func TestHotCallsAllocateNothing(t *testing.T) {
	var tab table
	apply(t, &tab, event{Value: 1, At: day(1)}, event{Value: 2, At: day(2)})
	at, keys, values, found := day(1), []int{0}, []int{0}, []bool{false}
	times := []time.Time{at}
	require.Zero(t, testing.AllocsPerRun(10, func() {
		tab.Get(0, at)
		tab.VersionAt(0, at)
		tab.GetMany(keys, times, values, found)
		for v := range tab.History(0) {
			values[0] += v.Value
		}
	}))
	seq := uint64(0)
	require.Zero(t, testing.AllocsPerRun(1000, func() { // growth rounds down to none
		seq++
		for range 2 {
			if _, err := tab.Apply(event{At: at, Seq: seq}); err != nil {
				t.Fatal(err)
			}
		}
	}))
}

func TestRemovedValuesAreUnreachable(t *testing.T) {
	type value = *[4]int64
	for name, remove := range map[string]func(*zipper.Table[int, value]) error{
		"Erase":    func(tab *zipper.Table[int, value]) error { tab.Erase(0); return nil },
		"Clear":    func(tab *zipper.Table[int, value]) error { tab.Clear(); return nil },
		"Withdraw": func(tab *zipper.Table[int, value]) error { return tab.Withdraw(day(1)) },
		"Prune":    func(tab *zipper.Table[int, value]) error { _, err := tab.Prune(day(2)); return err },
	} {
		var tab zipper.Table[int, value]
		merge(t, &tab, 1, map[int]value{0: {1}, 1: nil, 2: nil})
		merge(t, &tab, 2, map[int]value{0: {2}, 1: nil, 2: nil})
		stored, _ := tab.Get(0, day(1))
		pointer := weak.Make(stored)
		require.NoError(t, remove(&tab))
		runtime.GC()
		require.Nil(t, pointer.Value(), name)
		runtime.KeepAlive(&tab)
	}
}

func TestErasedEventIsUnreachable(t *testing.T) {
	var tab zipper.Table[int, *[4]int64]
	apply(t, &tab, zipper.Event[int, *[4]int64]{Value: &[4]int64{}, At: day(1)})
	stored, _ := tab.Get(0, day(1))
	pointer := weak.Make(stored)
	require.True(t, tab.Erase(0))
	runtime.GC()
	require.Nil(t, pointer.Value())
	runtime.KeepAlive(&tab)
}
