//go:build !purego

package simd

// xxh64MaxLength is the longest text that a vector lane takes. Scalar code reads
// longer ones from memory faster, as it reads each from start to end.
const xxh64MaxLength = 128

// There is no AVX2 form: without a 64-bit multiply it gains nothing on scalar code.
func xxh64Many(sums []uint64, texts []string) {
	for level == AVX512 && len(texts) >= 8 {
		done := xxh64AVX512(&sums[0], &texts[0], min(len(texts)&^7, 8*chunkWords/xxh64MaxLength))
		if done == 0 {
			done = min(len(texts), 32) // long texts tend to come together
			xxh64Portable(sums, texts[:done])
		}
		sums, texts = sums[done:], texts[done:]
	}
	xxh64Portable(sums, texts)
}

// xxh64AVX512 hashes up to n texts, a positive multiple of 8, and returns how
// many. It stops before any eight that include one over xxh64MaxLength.
//
//go:noescape
func xxh64AVX512(sums *uint64, texts *string, n int) (done int)
