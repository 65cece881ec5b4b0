package flags

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestHas(t *testing.T) {
	require.True(t, HasAll(0b111, 0b101) && HasAll(0, 0) && HasAny(0b100, 0b101))
	require.False(t, HasAll(0b100, 0b101) || HasAny(0b010, 0b101) || HasAny(1, 0))
}

func TestFormatAndParse(t *testing.T) {
	names, err := NewNames(map[string]int8{"none": 0, "Read": 1, "write": 2, "modify": 2, "rw": 3, "exec": 4, "wx": 6, "sign": -128})
	require.NoError(t, err)
	for value, text := range map[int8]string{
		0: "none", 1: "Read", 2: "modify", 3: "rw", 5: "Read|exec", 7: "rw|wx", 8: "0x8", -111: "Read|sign|0x10",
	} {
		require.Equal(t, text, names.Format(value))
	}
	for value := math.MinInt8; value <= math.MaxInt8; value++ {
		parsed, err := names.Parse(names.Format(int8(value)))
		require.NoError(t, err)
		require.Equal(t, int8(value), parsed)
	}
	for text, value := range map[string]int8{"": 0, " READ , Write\n": 3, "exec | 8 exec": 12, "0b11": 3} {
		parsed, err := names.Parse(text)
		require.NoError(t, err)
		require.Equal(t, value, parsed)
	}
	for _, bad := range []string{"read|wirte", "256", "-1"} {
		_, err := names.Parse(bad)
		require.ErrorContains(t, err, "nor a number of 8 bits")
	}
	for _, bad := range []map[string]uint8{{"": 1}, {"a b": 1}, {"a|b": 1}, {"1st": 1}, {"a": 1, "A": 2}} {
		_, err := NewNames(bad)
		require.Error(t, err)
	}
}

func TestLayoutMatchesModel(t *testing.T) {
	layout, err := NewLayout[int32](Spec{"low", 1}, Spec{"count", 28}, Spec{"state", 3})
	require.NoError(t, err)
	rng, word, model := rand.New(rand.NewPCG(1, 1)), int32(0), make([]uint64, 3)
	for range 3000 {
		i, delta := rng.IntN(3), int64(rng.Uint64())>>(30+rng.IntN(34))
		field, _ := layout.Field([]string{"low", "count", "state"}[i])
		want := int64(model[i]) + delta
		if rng.IntN(2) == 0 {
			word, err = field.Add(word, delta)
		} else {
			word, err = field.Set(word, uint64(want))
		}
		if want < 0 || want > []int64{1, 1<<28 - 1, 7}[i] {
			require.ErrorIs(t, err, ErrOverflow)
		} else {
			require.NoError(t, err)
			model[i] = uint64(want)
		}
		require.Equal(t, model, layout.Unpack(word))
		packed, err := layout.Pack(model...)
		require.NoError(t, err)
		require.Equal(t, int32(model[0]|model[1]<<1|model[2]<<29), packed)
	}
	_, err = layout.Pack(1, 2)
	require.Error(t, err)
	_, err = layout.Pack(1, 2, 8)
	require.EqualError(t, err, `flags: value does not fit its field: "state" holds 0 to 7, not 8`)
}

func TestLayoutEdges(t *testing.T) {
	for _, bad := range [][]Spec{{{"a", 0}}, {{"a", 9}}, {{"a", 5}, {"b", 4}}, {{"a", 1}, {"a", 1}}} {
		_, err := NewLayout[uint8](bad...)
		require.Error(t, err)
	}
	layout, err := NewLayout[uint64](Spec{"all", 64})
	require.NoError(t, err)
	_, found := layout.Field("other")
	require.False(t, found)
	all, _ := layout.Field("all")
	_, err = all.Add(all.Max(), 1)
	require.ErrorIs(t, err, ErrOverflow)
	_, err = all.Add(0, -1)
	require.ErrorIs(t, err, ErrOverflow)
}
