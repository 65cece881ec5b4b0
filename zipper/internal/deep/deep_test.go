package deep

import (
	"io"
	"math"
	"math/big"
	"net/netip"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

type (
	date time.Time
	node struct {
		Value       int
		Left, Right *node
	}
	nested []nested
	padded struct {
		a byte
		_ int16
		b string
		c [2]float32
	}
)

func ring(value int) *node {
	n := &node{Value: value}
	n.Left, n.Right = n, &node{Left: n, Right: n}
	return n
}

func loop() map[string]any {
	m := map[string]any{}
	m["self"] = []any{m}
	return m
}

// samples returns groups of values that are equal within a group and differ between groups.
func samples() [][]any {
	now, nan, east := time.Unix(1e9, 5), math.NaN(), time.FixedZone("east", 3600)
	return [][]any{
		{nil}, {1}, {2}, {int8(1)}, {""}, {"ab", strings.Clone("ab")}, {"Ab"},
		{nan, -nan}, {0.0, math.Copysign(0, -1)}, {1.0}, {complex(nan, 1), complex(-nan, 1)}, {complex64(1i)}, {complex64(2i)},
		{now, now.In(east)}, {now.Add(1)}, {date(now), date(now.In(east))}, {&now, new(now.UTC())},
		{struct{ t time.Time }{now}, struct{ t time.Time }{now.In(east)}},
		{(*string)(nil)}, {new(""), new("")}, {new("a")},
		{[]byte(nil)}, {[]byte{}, make([]byte, 0, 9)}, {[]byte("a")}, {[]byte("ab")},
		{[]float64{1, nan}, []float64{1, -nan}}, {[]float64{1, 2}},
		{map[int][]int(nil)}, {map[int][]int{}}, {map[int][]int{1: nil}}, {map[int][]int{2: nil}},
		{map[int][]int{1: {1}}, map[int][]int{1: {1}}},
		{padded{a: 1, b: "x", c: [2]float32{0, float32(nan)}}, padded{a: 1, b: strings.Clone("x"), c: [2]float32{0, float32(-nan)}}},
		{padded{a: 1, b: "x"}},
		{ring(1), ring(1)}, {ring(2)}, {loop(), loop()}, {nested{{}, nil}, nested{{}, nil}}, {nested{nil, nil}},
		{netip.MustParseAddr("::1"), netip.MustParseAddr("::1")}, {big.NewInt(5), big.NewInt(5)}, {big.NewInt(6)},
		{make(chan int)}, {make(chan int)}, {[]struct{}{{}}}, {io.EOF},
	}
}

func TestBigNumbersCompareByValue(t *testing.T) {
	equal := func(a, b any) bool { return EqualityOf[any]().Equal(&a, &b) }
	five, half := big.NewInt(5), big.NewFloat(0.5)
	require.True(t, equal(big.NewInt(0), new(big.Int).Sub(five, big.NewInt(5))))
	require.True(t, equal(new(big.Rat), big.NewRat(0, 1)))
	require.True(t, equal(big.NewFloat(1), new(big.Float).Add(half, big.NewFloat(0.5).Add(half, big.NewFloat(1e-40)))))
	require.True(t, equal(big.NewFloat(0), new(big.Float).Sub(half, half)))
	require.False(t, equal(big.NewRat(1, 2), big.NewRat(1, 3)))
	require.False(t, equal(half, big.NewFloat(0.25)))
	require.False(t, equal(half, big.NewFloat(0.5).SetPrec(200)))
}

func TestMapKeysCompareDeeply(t *testing.T) {
	equal := func(a, b any) bool { return EqualityOf[any]().Equal(&a, &b) }
	prices := func(second int64, price int) map[time.Time]int {
		return map[time.Time]int{{}: 1, time.Unix(second, 0).In(time.FixedZone("India", 19800)): price}
	}
	require.True(t, equal(prices(1, 2), prices(1, 2)))
	require.False(t, equal(prices(1, 2), prices(1, 3)))
	require.False(t, equal(prices(1, 2), prices(2, 2)))

	nans := func(a, b int) map[float64]int { return map[float64]int{math.NaN(): a, -math.NaN(): b} }
	require.True(t, equal(nans(1, 2), nans(2, 1)))
	require.False(t, equal(nans(1, 1), nans(1, 2)))

	type vertex struct{ edges map[*vertex]int }
	a, b := &vertex{}, &vertex{}
	a.edges, b.edges = map[*vertex]int{a: 1}, map[*vertex]int{b: 1}
	require.False(t, equal(a, b), "keys that may lead back to their map go by identity")
}

func TestEqualAndDetach(t *testing.T) {
	equality, detach, groups := EqualityOf[any](), Detacher[any](), samples()
	for i, group := range groups {
		for _, a := range group {
			clone := a
			detach(&clone)
			for j, others := range groups {
				for _, b := range others {
					if equality.Equal(&a, &b) != (i == j) || equality.Equal(&clone, &b) != (i == j) {
						t.Errorf("group %d (%T) against group %d (%T)", i, a, j, b)
					}
				}
			}
		}
	}
}

func TestDetachedValueSharesNothing(t *testing.T) {
	type embedded struct{ Count *int }
	type value struct {
		embedded
		Lists  [1][]*string
		Map    map[string][]byte
		Any    any
		Number *big.Int
		Ring   *node
		hidden []int
	}
	build := func() value {
		return value{embedded{new(1)}, [1][]*string{{new("a")}}, map[string][]byte{"k": {1}}, []int{1}, big.NewInt(1), ring(1), []int{1}}
	}
	original := build()
	clone := original
	Detacher[value]()(&clone)
	*original.Count, *original.Lists[0][0], original.Map["k"][0], original.Any.([]int)[0] = 2, "b", 2, 2
	original.Map["new"], original.Ring.Right.Value, original.hidden[0] = nil, 2, 2
	original.Number.SetInt64(2)
	require.Equal(t, build(), clone)
	require.Same(t, clone.Ring, clone.Ring.Right.Left)
}

func TestDetachKeepsIdentities(t *testing.T) {
	for _, value := range []any{io.EOF, time.Local, time.Now(), netip.MustParseAddr("fe80::1%eth0"), reflect.TypeFor[int]()} {
		clone := value
		Detacher[any]()(&clone)
		require.True(t, clone == value, "%T", value)
	}
	require.Nil(t, Detacher[struct {
		Name string
		At   time.Time
	}]())
}
