package simd

// SplitMix64's increment and multipliers.
const (
	mixIncrement = 0x9e3779b97f4a7c15
	mixFirst     = 0xbf58476d1ce4e5b9
	mixSecond    = 0x94d049bb133111eb
)

// Mix returns SplitMix64's output for the state x: a bijection in which every
// bit of x affects every bit of the result.
func Mix(x uint64) uint64 {
	x += mixIncrement
	x = (x ^ x>>30) * mixFirst
	x = (x ^ x>>27) * mixSecond
	return x ^ x>>31
}

// MixMany sets dst[i] to Mix(src[i] ^ salt). The two may be the same slice.
func MixMany(dst, src []uint64, salt uint64) {
	_ = dst[:len(src):len(dst)]
	for len(src) > 0 {
		n := min(len(src), chunkWords)
		mixChunk(dst[:n], src[:n], salt)
		dst, src = dst[n:], src[n:]
	}
}

func mixPortable(dst, src []uint64, salt uint64) {
	dst = dst[:len(src)]
	for i, x := range src {
		dst[i] = Mix(x ^ salt)
	}
}
