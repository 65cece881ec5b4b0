package hashing_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"example.com/ashlar.git/hashing"
	"example.com/ashlar.git/internal/simd/simdtest"
)

type (
	userID   int32
	userName string
	blob     []byte
	uuid     [16]byte
	pair     struct{ a, b string }
)

var pairHasher = hashing.Funnel("pair", func(s hashing.State, p pair) hashing.State { return s.String(p.a).String(p.b) })

func builtin[K any]() hashing.Hasher[K] {
	h, err := hashing.New[K]()
	if err != nil {
		panic(err)
	}
	return h
}

func sum[K any](key K) uint64 { return builtin[K]().Sum(key) }

// These values are stored data. They were computed from the published XXH64
// vectors and the formulas in docs/formats.md, apart from this code.
func TestGoldenVectors(t *testing.T) {
	everyField := hashing.Funnel("fields", func(s hashing.State, _ struct{}) hashing.State {
		return s.String("abc").Bytes([]byte("a")).Int64(-2).Uint64(7).Float64(1.5).Bool(true)
	})
	length := hashing.Func("length", func(s string) uint64 { return uint64(len(s)) })
	for name, c := range map[string]struct{ want, got uint64 }{
		"empty text":     {0xef46db3751d8e999, sum("")},
		"text":           {0x44bc2cf5ad770999, sum("abc")},
		"String":         {0x44bc2cf5ad770999, hashing.String("abc")},
		"Bytes":          {0xd24ec4f1a98c6e5b, hashing.Bytes([]byte("a"))},
		"zero":           {0xe220a8397b1dcdaf, sum(0)},
		"integer":        {0xbdd732262feb6e95, sum(42)},
		"Uint64":         {0xbdd732262feb6e95, hashing.Uint64(42)},
		"negative":       {0xe4d971771b652c20, sum(int8(-1))},
		"seeded text":    {0x2517ace89bb55073, builtin[string]().WithSeed(7).Sum("abc")},
		"seeded integer": {0x16062d6c1339e500, builtin[int]().WithSeed(7).Sum(42)},
		"func":           {0x1d0b14e4db018fed, length.Sum("abc")},
		"funnel":         {0x9ab7df06c9f1f56c, everyField.Sum(struct{}{})},
	} {
		assert.Equal(t, c.want, c.got, name)
	}
}

func TestFormsOfOneKeyAgree(t *testing.T) {
	const text = "0123456789abcdef"
	for _, got := range []uint64{sum(userName(text)), sum([]byte(text)), sum(blob(text)), sum(uuid([]byte(text)))} {
		assert.Equal(t, sum(text), got)
	}
	assert.Equal(t, sum(text[:8]), sum([8]byte([]byte(text))), "an array the size of an integer is still text")
	assert.Equal(t, sum(""), sum([]byte(nil)))
	assert.Equal(t, sum(""), sum([0]byte{}))
	for _, got := range []uint64{sum(uint8(200)), sum(int16(200)), sum(uint32(200)), sum(userID(200)), sum(uintptr(200))} {
		assert.Equal(t, sum(uint64(200)), got)
	}
	for _, got := range []uint64{sum(int8(-56)), sum(int16(-56)), sum(userID(-56)), sum(-56)} {
		assert.Equal(t, sum(int64(-56)), got)
	}
	assert.Equal(t, sum(int64(math.MaxUint32)), sum(uint32(math.MaxUint32)))
}

func refusal[K any]() error {
	_, err := hashing.New[K]()
	return err
}

func TestNewPointsOtherTypesToFunnel(t *testing.T) {
	for _, err := range []error{refusal[pair](), refusal[float64](), refusal[*int](), refusal[[]int](), refusal[[2]int8](), refusal[any]()} {
		require.ErrorIs(t, err, hashing.ErrUnsupportedKey)
		require.ErrorContains(t, err, "Funnel")
	}
}

func TestZeroHasher(t *testing.T) {
	var h hashing.Hasher[string]
	assert.Equal(t, builtin[string]().WithSeed(3).Sum("abc"), h.WithSeed(3).Sum("abc"))
	assert.Equal(t, builtin[string]().ID(), h.ID())
	assert.Panics(t, func() { hashing.Hasher[pair]{}.Sum(pair{}) })
}

func TestIdentity(t *testing.T) {
	text := builtin[string]()
	assert.Equal(t, sum("abc"), text.WithSeed(9).WithSeed(0).Sum("abc"), "seed 0 is no seed")
	assert.Equal(t, uint64(9), text.WithSeed(9).Seed())
	assert.Equal(t, text.ID(), builtin[uuid]().ID())
	assert.NotEqual(t, text.ID(), builtin[int]().ID())
	assert.NotEqual(t, text.ID(), hashing.Func(text.Name(), hashing.String).ID(), "a name does not make a custom hasher built in")
	assert.Equal(t, `custom hasher "pair" with seed 9`, pairHasher.WithSeed(9).ID().String())
}

func TestFunnelFields(t *testing.T) {
	assert.NotEqual(t, pairHasher.Sum(pair{"doc-7", "12"}), pairHasher.Sum(pair{"doc-71", "2"}))
	assert.NotEqual(t, pairHasher.Sum(pair{"a", ""}), pairHasher.Sum(pair{"", "a"}))

	float := hashing.Funnel("float", hashing.State.Float64)
	assert.Equal(t, float.Sum(0), float.Sum(math.Copysign(0, -1)))
	assert.Equal(t, float.Sum(math.NaN()), float.Sum(math.Float64frombits(0xfff8_0000_0000_0123)))

	withOwnHash := hashing.Funnel("own", func(s hashing.State, x uint64) hashing.State { return s.Uint64(x).Uint64(hashing.Uint64(x)) })
	assert.NotEqual(t, withOwnHash.Sum(1), withOwnHash.Sum(2))
}

func checkSumMany[K any](t *testing.T, h hashing.Hasher[K], key *rapid.Generator[K]) {
	t.Helper()
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(0, 40).Draw(t, "n")
		keys := rapid.SliceOfN(key, n, n).Draw(t, "keys")
		h := h.WithSeed(rapid.Uint64Range(0, 1).Draw(t, "seed"))
		want, got := make([]uint64, n+1), make([]uint64, n+1)
		for i, key := range keys {
			want[i] = h.Sum(key)
		}
		h.SumMany(keys, got)
		require.Equal(t, want, got)
	})
}

func TestSumManyMatchesSum(t *testing.T) {
	simdtest.EachLevel(t, func(t *testing.T) {
		checkSumMany(t, builtin[uint64](), rapid.Uint64())
		checkSumMany(t, builtin[int16](), rapid.Int16())
		checkSumMany(t, builtin[uint32](), rapid.Uint32())
		checkSumMany(t, hashing.Hasher[string]{}, rapid.String())
		checkSumMany(t, builtin[[]byte](), rapid.SliceOfN(rapid.Byte(), 0, 70))
		checkSumMany(t, builtin[uuid](), rapid.Make[uuid]())
		checkSumMany(t, hashing.Funnel("bool", hashing.State.Bool), rapid.Bool())
	})
	assert.PanicsWithValue(t, "hashing: 1 sums for 2 keys", func() { builtin[int]().SumMany([]int{1, 2}, make([]uint64, 1)) })
}

func TestSumAllocatesNothing(t *testing.T) {
	text, ids, numbers, random := builtin[[]byte](), builtin[uuid](), builtin[int](), hashing.NewRandom[string]()
	key := []byte("abc")
	assert.Zero(t, testing.AllocsPerRun(10, func() {
		text.Sum(key)
		ids.Sum(uuid{1})
		numbers.Sum(1000)
		pairHasher.Sum(pair{"a", "b"})
		random.Sum("abc")
	}))
}

func TestRandomFollowsEqualityUnderItsOwnSeed(t *testing.T) {
	floats := hashing.NewRandom[float64]()
	assert.Equal(t, floats.Sum(0), floats.Sum(math.Copysign(0, -1)))
	text := hashing.NewRandom[string]()
	assert.Equal(t, text.Sum("abc"), text.Sum(string([]byte("abc"))))
	assert.NotEqual(t, text.Sum("abc"), hashing.NewRandom[string]().Sum("abc"))
	assert.NotEqual(t, hashing.NewRandom[int]().Sum(1), hashing.NewRandom[int]().Sum(1))
}
