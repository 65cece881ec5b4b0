// TABLE puts the BloomBlocks in DI and the multiplier in R8.
#define TABLE(b) \
	MOVQ b, DI \
	MOVQ $const_BloomMultiplier, R8

// BATCH points SI and R10 past the hashes and the results, and makes R11 count up to 0.
#define BATCH(hashes, results, n) \
	MOVQ hashes, SI      \
	MOVQ results, R10    \
	MOVQ n, R11          \
	LEAQ (SI)(R11*8), SI \
	ADDQ R11, R10        \
	NEGQ R11
