package bitmap

import (
	"iter"

	"golang.org/x/exp/constraints"
)

// This file is about sorted slices of keys. Values of one sign have the same low bits
// as their keys, so they can stand in for them.

const (
	lowMask       = 1<<32 - 1 // the bits that differ within a segment
	containerMask = 1<<16 - 1

	crowdedKeys         = 64 // the fewest members of a crowded segment,
	crowdedPerContainer = 12 // and their mean number to a container
)

func isCrowded(keys, containers uint64) bool {
	return keys >= crowdedKeys && keys >= crowdedPerContainer*containers
}

// areCrowded is isCrowded for the keys of one segment.
func areCrowded[K constraints.Integer](keys []K) bool {
	return len(keys) >= crowdedKeys && isCrowded(uint64(len(keys)), countContainers(keys))
}

func countContainers[K constraints.Integer](keys []K) (count uint64) {
	for range byPrefix(keys, containerMask) {
		count++
	}
	return count
}

// bySegment cuts keys into the groups that share a segment.
func bySegment(keys []uint64) iter.Seq[[]uint64] { return byPrefix(keys, lowMask) }

// byPrefix cuts keys into the groups that differ only in the bits of mask.
func byPrefix[K constraints.Integer](keys []K, mask uint64) iter.Seq[[]K] {
	return func(yield func([]K) bool) {
		for rest := keys; len(rest) > 0; {
			n, last := 1, uint64(rest[0])|mask
			for n < len(rest) && uint64(rest[n]) <= last {
				n *= 2
			}
			for step := n / 4; step > 0; step /= 2 {
				if n-step >= len(rest) || uint64(rest[n-step]) > last {
					n -= step
				}
			}
			if !yield(rest[:n]) {
				return
			}
			rest = rest[n:]
		}
	}
}
