//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// XXH64 of eight texts at once, one in each lane. A mask leaves out of each step
// the lanes whose text is too short for it.

#define HASH    Z16
#define POINTER Z17
#define LENGTH  Z18
#define LEFT    Z19
#define ONE     Z20
#define STRIPE  Z21
#define EVEN    Z22
#define ODD     Z23
#define LONGEST Z24
#define PRIME1  Z25
#define PRIME2  Z26
#define PRIME3  Z27
#define PRIME4  Z28
#define PRIME5  Z29

#define BROADCAST(value, vector) \
	MOVQ         value, AX \
	VPBROADCASTQ AX, vector

// A masked load touches no byte past the end of a text.
#define LOAD_LANE(i, bytes) \
	MOVQ       (8*i)(R8), AX    \
	KMOVD      (64+8*i)(R8), K7 \
	VMOVDQU8.Z (AX), K7, bytes

#define LOAD_PAIR(i, low, pair) \
	LOAD_LANE(i, low)    \
	LOAD_LANE((i+2), Y8) \
	VINSERTI64X4 $1, Y8, pair, pair

// LOAD reads the next 32 bytes of each text, or the LEFT that it has, and
// transposes them so that Z0 to Z3 hold every text's first to fourth word.
#define LOAD \
	VPSLLVQ     LEFT, ONE, Z0     \
	VPSUBQ      ONE, Z0, Z0       \
	VMOVDQU64   POINTER, (R8)     \
	VMOVDQU64   Z0, 64(R8)        \
	LOAD_PAIR(0, Y0, Z0)          \
	LOAD_PAIR(1, Y1, Z1)          \
	LOAD_PAIR(4, Y2, Z2)          \
	LOAD_PAIR(5, Y3, Z3)          \
	VPUNPCKLQDQ Z1, Z0, Z4        \
	VPUNPCKHQDQ Z1, Z0, Z5        \
	VPUNPCKLQDQ Z3, Z2, Z6        \
	VPUNPCKHQDQ Z3, Z2, Z7        \
	VSHUFI64X2  $0x88, Z6, Z4, Z0 \
	VSHUFI64X2  $0x88, Z7, Z5, Z1 \
	VSHUFI64X2  $0xdd, Z6, Z4, Z2 \
	VSHUFI64X2  $0xdd, Z7, Z5, Z3

// ROUND takes a word into an accumulator, in the lanes of K1.
#define ROUND(word, acc) \
	VPMULLQ PRIME2, word, Z4 \
	VPADDQ  acc, Z4, Z4      \
	VPROLQ  $31, Z4, Z4      \
	VPMULLQ PRIME1, Z4, K1, acc

// SCRAMBLE is a round from a zero accumulator, xored with the hash, into Z4.
#define SCRAMBLE(word) \
	VPMULLQ PRIME2, word, Z4 \
	VPROLQ  $31, Z4, Z4      \
	VPMULLQ PRIME1, Z4, Z4   \
	VPXORQ  HASH, Z4, Z4

#define MERGE(acc) \
	SCRAMBLE(acc)          \
	VPMULLQ PRIME1, Z4, Z4 \
	VPADDQ  PRIME4, Z4, K2, HASH

// TAIL_WORD takes Z0 in the lanes that have 8 bytes left, which move on to next.
#define TAIL_WORD(next) \
	VPCMPUQ   $5, Z30, LEFT, K1    \
	KORTESTB  K1, K1               \
	JEQ       half                 \
	SCRAMBLE(Z0)                   \
	VPROLQ    $27, Z4, Z4          \
	VPMULLQ   PRIME1, Z4, Z4       \
	VPADDQ    PRIME4, Z4, K1, HASH \
	VMOVDQA64 next, K1, Z0         \
	VPSUBQ    Z30, LEFT, K1, LEFT

// TAIL_BYTE takes the low byte of Z0 in the lanes that have one left.
#define TAIL_BYTE \
	VPTESTMQ LEFT, LEFT, K1       \
	KORTESTB K1, K1               \
	JEQ      avalanche            \
	VPANDQ   Z31, Z0, Z4          \
	VPMULLQ  PRIME5, Z4, Z4       \
	VPXORQ   HASH, Z4, Z4         \
	VPROLQ   $11, Z4, Z4          \
	VPMULLQ  PRIME1, Z4, K1, HASH \
	VPSRLQ   $8, Z0, Z0           \
	VPSUBQ   ONE, LEFT, K1, LEFT

#define AHEAD 64

// PREFETCH starts loading the three cache lines that a text can touch.
#define PREFETCH(i) \
	MOVQ       (16*i)(R9), AX   \
	MOVQ       (16*i+8)(R9), DX \
	PREFETCHT0 (AX)             \
	PREFETCHT0 64(AX)           \
	PREFETCHT0 -1(AX)(DX*1)

#define XORSHIFT(n) \
	VPSRLQ n, HASH, Z4 \
	VPXORQ Z4, HASH, HASH

// func xxh64AVX512(sums *uint64, texts *string, n int) (done int)
TEXT ·xxh64AVX512(SB), NOSPLIT, $192-32
	MOVQ sums+0(FP), DI
	MOVQ texts+8(FP), SI
	MOVQ n+16(FP), CX
	MOVQ SP, R8         // two whole cache lines of the frame
	ADDQ $63, R8
	ANDQ $-64, R8
	BROADCAST($0x9e3779b185ebca87, PRIME1)
	BROADCAST($0xc2b2ae3d27d4eb4f, PRIME2)
	BROADCAST($0x165667b19e3779f9, PRIME3)
	BROADCAST($0x85ebca77c2b2ae63, PRIME4)
	BROADCAST($0x27d4eb2f165667c5, PRIME5)
	BROADCAST($const_xxh64MaxLength, LONGEST)
	BROADCAST($32, STRIPE)
	BROADCAST($1, ONE)
	BROADCAST($4, Z14)
	BROADCAST($8, Z30)
	BROADCAST($0xff, Z31)
	MOVQ      $0x0e0c0a0806040200, AX
	VMOVQ     AX, X0
	VPMOVZXBQ X0, EVEN
	VPADDQ    ONE, EVEN, ODD
	XORL      BX, BX
	MOVQ      SI, R9
	MOVQ      CX, R10
	SHLQ      $4, R10
	ADDQ      SI, R10

eight:
	VMOVDQU64 (SI), POINTER
	VMOVDQA64 POINTER, LENGTH
	VPERMT2Q  64(SI), EVEN, POINTER
	VPERMT2Q  64(SI), ODD, LENGTH
	VPCMPUQ   $6, LONGEST, LENGTH, K1 // 6 is >
	KORTESTB  K1, K1
	JNE       done

	// Masked loads do not lead the hardware's prefetcher, so R9 runs ahead through the texts.
	LEAQ    (16*AHEAD)(SI), R11
	CMPQ    R11, R10
	CMOVQHI R10, R11
	CMPQ    R9, R11
	JCC     hash

prefetch:
	PREFETCH(0)
	PREFETCH(1)
	PREFETCH(2)
	PREFETCH(3)
	ADDQ $64, R9
	CMPQ R9, R11
	JCS  prefetch

hash:
	VMOVDQA64 LENGTH, LEFT
	VMOVDQA64 PRIME5, HASH
	VPCMPUQ   $5, STRIPE, LENGTH, K2 // 5 is >=
	KORTESTB  K2, K2
	JEQ       tail

	// The four accumulators of the texts that have a whole stripe.
	VPADDQ    PRIME1, PRIME2, Z9
	VMOVDQA64 PRIME2, Z10
	VPXORQ    Z11, Z11, Z11
	VPSUBQ    PRIME1, Z11, Z12
	KMOVB     K2, K1

stripe:
	LOAD
	ROUND(Z0, Z9)
	ROUND(Z1, Z10)
	ROUND(Z2, Z11)
	ROUND(Z3, Z12)
	VPADDQ   STRIPE, POINTER, K1, POINTER
	VPSUBQ   STRIPE, LEFT, K1, LEFT
	VPCMPUQ  $5, STRIPE, LEFT, K1
	KORTESTB K1, K1
	JNE      stripe

	VPROLQ $1, Z9, Z0
	VPROLQ $7, Z10, Z1
	VPROLQ $12, Z11, Z2
	VPROLQ $18, Z12, Z3
	VPADDQ Z1, Z0, Z0
	VPADDQ Z3, Z2, Z2
	VPADDQ Z2, Z0, K2, HASH
	MERGE(Z9)
	MERGE(Z10)
	MERGE(Z11)
	MERGE(Z12)

tail:
	VPADDQ LENGTH, HASH, HASH
	LOAD
	TAIL_WORD(Z1)
	TAIL_WORD(Z2)
	TAIL_WORD(Z3)

half:
	VPTESTMQ Z14, LEFT, K1
	KORTESTB K1, K1
	JEQ      bytes
	VPSLLQ   $32, Z0, Z4
	VPSRLQ   $32, Z4, Z4
	VPMULLQ  PRIME1, Z4, Z4
	VPXORQ   HASH, Z4, Z4
	VPROLQ   $23, Z4, Z4
	VPMULLQ  PRIME2, Z4, Z4
	VPADDQ   PRIME3, Z4, K1, HASH
	VPSRLQ   $32, Z0, K1, Z0
	VPSUBQ   Z14, LEFT, K1, LEFT

bytes:
	TAIL_BYTE
	TAIL_BYTE
	TAIL_BYTE

avalanche:
	XORSHIFT($33)
	VPMULLQ   PRIME2, HASH, HASH
	XORSHIFT($29)
	VPMULLQ   PRIME3, HASH, HASH
	XORSHIFT($32)
	VMOVDQU64 HASH, (DI)(BX*8)
	ADDQ      $128, SI
	ADDQ      $8, BX
	CMPQ      BX, CX
	JLT       eight

done:
	MOVQ BX, done+24(FP)
	VZEROUPPER
	RET
