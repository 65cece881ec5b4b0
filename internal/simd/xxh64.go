package simd

import "github.com/cespare/xxhash/v2"

// XXH64Many sets sums[i] to the XXH64 of texts[i].
func XXH64Many(sums []uint64, texts []string) { xxh64Many(sums[:len(texts):len(sums)], texts) }

func xxh64Portable(sums []uint64, texts []string) {
	for i, text := range texts {
		sums[i] = xxhash.Sum64String(text)
	}
}
