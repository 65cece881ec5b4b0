package timewheel

// minGrowth is the least that a collection grows by. Doubling from one would give ten elements room for sixteen.
const minGrowth = 5

// withCapacity returns a copy of s with exactly the given capacity.
func withCapacity[E any](s []E, capacity int) []E {
	return append(make([]E, 0, capacity), s...)
}

// withRoom returns s or, if it is full, a copy that is half as large again.
func withRoom[S ~[]E, E any](s S) S {
	if len(s) < cap(s) {
		return s
	}
	return withCapacity(s, len(s)+max(len(s)/2, minGrowth))
}
