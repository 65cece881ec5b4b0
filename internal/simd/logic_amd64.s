//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// Throughout, SI is a, DX is b, DI is dst, CX is the number of words left, and
// AX is the offset in bytes. A step loads b first, since ANDN inverts its register.

// DISPATCH jumps to the loop for the BitOp in BX; And falls through.
#define DISPATCH \
	CMPB BX, $const_Or  \
	JEQ  or             \
	CMPB BX, $const_Xor \
	JEQ  xor            \
	JHI  andNot

// LOOP512 runs STEP on four vectors at a time and then on one, and LAST on the
// words that are left, under the mask K1.
#define LOOP512(STEP, LAST, OP, four, one, last) \
four:                     \
	CMPQ  CX, $32         \
	JLT   one             \
	STEP(OP, 0, Z0, Z4)   \
	STEP(OP, 64, Z1, Z5)  \
	STEP(OP, 128, Z2, Z4) \
	STEP(OP, 192, Z3, Z5) \
	ADDQ  $256, AX        \
	SUBQ  $32, CX         \
	JMP   four            \
one:                      \
	CMPQ  CX, $8          \
	JLT   last            \
	STEP(OP, 0, Z0, Z4)   \
	ADDQ  $64, AX         \
	SUBQ  $8, CX          \
	JMP   one             \
last:                     \
	TESTQ CX, CX          \
	JEQ   done            \
	MOVL  $0xff, BX       \
	BZHIL CX, BX, BX      \
	KMOVB BX, K1          \
	LAST(OP)              \
	JMP   done

#define STORE(OP, offset, v, unused) \
	VMOVDQU64 offset(DX)(AX*1), v    \
	OP        offset(SI)(AX*1), v, v \
	VMOVDQU64 v, offset(DI)(AX*1)

#define LOAD_MASKED(OP) \
	VMOVDQU64.Z (DX)(AX*1), K1, Z0 \
	VMOVDQU64.Z (SI)(AX*1), K1, Z1 \
	OP          Z1, Z0, Z0

#define STORE_MASKED(OP) \
	LOAD_MASKED(OP) \
	VMOVDQU64 Z0, K1, (DI)(AX*1)

// func combineAVX512(op BitOp, dst, a, b *uint64, n int)
TEXT ·combineAVX512(SB), NOSPLIT, $0-40
	MOVBLZX op+0(FP), BX
	MOVQ    dst+8(FP), DI
	MOVQ    a+16(FP), SI
	MOVQ    b+24(FP), DX
	MOVQ    n+32(FP), CX
	XORL AX, AX
	DISPATCH
	LOOP512(STORE, STORE_MASKED, VPANDQ, and, andOne, andLast)
	LOOP512(STORE, STORE_MASKED, VPORQ, or, orOne, orLast)
	LOOP512(STORE, STORE_MASKED, VPXORQ, xor, xorOne, xorLast)
	LOOP512(STORE, STORE_MASKED, VPANDNQ, andNot, andNotOne, andNotLast)

done:
	VZEROUPPER
	RET

// Counts add up in the lanes of Z4 and Z5.
#define CLEAR_SUMS \
	VPXOR X4, X4, X4 \
	VPXOR X5, X5, X5

// TOTAL256 and TOTAL512 leave the sum of the lanes in AX.
#define TOTAL256 \
	VEXTRACTI128 $1, Y4, X5    \
	VPADDQ       X5, X4, X4    \
	VPSHUFD      $0x4e, X4, X5 \
	VPADDQ       X5, X4, X4    \
	VMOVQ        X4, AX        \
	VZEROUPPER

#define TOTAL512 \
	VPADDQ        Z5, Z4, Z4 \
	VEXTRACTI64X4 $1, Z4, Y5 \
	VPADDQ        Y5, Y4, Y4 \
	TOTAL256

#define COUNT(OP, offset, v, sum) \
	VMOVDQU64 offset(DX)(AX*1), v    \
	OP        offset(SI)(AX*1), v, v \
	VPOPCNTQ  v, v                   \
	VPADDQ    v, sum, sum

#define COUNT_MASKED(OP) \
	LOAD_MASKED(OP) \
	VPOPCNTQ Z0, Z0 \
	VPADDQ   Z0, Z4, Z4

// func combineCountAVX512(op BitOp, a, b *uint64, n int) uint64
TEXT ·combineCountAVX512(SB), NOSPLIT, $0-40
	MOVBLZX op+0(FP), BX
	MOVQ    a+8(FP), SI
	MOVQ    b+16(FP), DX
	MOVQ    n+24(FP), CX
	CLEAR_SUMS
	XORL AX, AX
	DISPATCH
	LOOP512(COUNT, COUNT_MASKED, VPANDQ, and, andOne, andLast)
	LOOP512(COUNT, COUNT_MASKED, VPORQ, or, orOne, orLast)
	LOOP512(COUNT, COUNT_MASKED, VPXORQ, xor, xorOne, xorLast)
	LOOP512(COUNT, COUNT_MASKED, VPANDNQ, andNot, andNotOne, andNotLast)

done:
	TOTAL512
	MOVQ AX, ret+32(FP)
	RET

#define ONES(OP, offset, v, sum) \
	OP     offset(SI)(AX*1), v \
	VPADDQ v, sum, sum

#define ONES_MASKED(OP) \
	VMOVDQU64.Z (SI)(AX*1), K1, Z0 \
	OP          Z0, Z0             \
	VPADDQ      Z0, Z4, Z4

// func onesCountAVX512(words *uint64, n int) uint64
TEXT ·onesCountAVX512(SB), NOSPLIT, $0-24
	MOVQ words+0(FP), SI
	MOVQ n+8(FP), CX
	XORL AX, AX
	CLEAR_SUMS
	LOOP512(ONES, ONES_MASKED, VPOPCNTQ, four, one, last)

done:
	TOTAL512
	MOVQ AX, ret+16(FP)
	RET

// A stripe is 32 words of the result, in Z0 to Z3. K1 to K4 leave out the words past the end.
#define LOAD_STRIPE(a, b, c, d) \
	MOVQ        (DX), SI              \
	VMOVDQU64.Z (SI)(AX*8), K1, a     \
	VMOVDQU64.Z 64(SI)(AX*8), K2, b   \
	VMOVDQU64.Z 128(SI)(AX*8), K3, c  \
	VMOVDQU64.Z 192(SI)(AX*8), K4, d

// FOLD takes each further set into the stripe. DX walks the slice headers up to R9.
#define FOLD(OP, loop) \
loop:                           \
	ADDQ $24, DX                \
	CMPQ DX, R9                 \
	JEQ  folded                 \
	LOAD_STRIPE(Z6, Z7, Z8, Z9) \
	OP   Z0, Z6, Z0             \
	OP   Z1, Z7, Z1             \
	OP   Z2, Z8, Z2             \
	OP   Z3, Z9, Z3             \
	JMP  loop

// func foldAVX512(op BitOp, dst []uint64, sets [][]uint64, start, end int) uint64
TEXT ·foldAVX512(SB), NOSPLIT, $0-80
	MOVBLZX op+0(FP), BX
	MOVQ    dst_base+8(FP), DI
	MOVQ    sets_base+32(FP), R8
	MOVQ    sets_len+40(FP), R9
	LEAQ    (R9)(R9*2), R9
	LEAQ    (R8)(R9*8), R9
	MOVQ    start+56(FP), AX     // in words, here
	MOVQ    end+64(FP), CX
	SUBQ    AX, CX
	CLEAR_SUMS
	MOVL    $-1, R10
	CMPQ    CX, $32
	JGE     masks

last:
	BZHIL CX, R10, R10

masks:
	KMOVD    R10, K1
	KSHIFTRD $8, K1, K2
	KSHIFTRD $16, K1, K3
	KSHIFTRD $24, K1, K4

stripe:
	MOVQ R8, DX
	LOAD_STRIPE(Z0, Z1, Z2, Z3)
	DISPATCH
	FOLD(VPANDQ, and)
	FOLD(VPORQ, or)
	FOLD(VPXORQ, xor)
	FOLD(VPANDNQ, andNot)

folded:
	TESTQ     DI, DI
	JEQ       count
	VMOVDQU64 Z0, K1, (DI)(AX*8)
	VMOVDQU64 Z1, K2, 64(DI)(AX*8)
	VMOVDQU64 Z2, K3, 128(DI)(AX*8)
	VMOVDQU64 Z3, K4, 192(DI)(AX*8)
	JMP       next

count:
	VPOPCNTQ Z0, Z0
	VPOPCNTQ Z1, Z1
	VPOPCNTQ Z2, Z2
	VPOPCNTQ Z3, Z3
	VPADDQ   Z1, Z0, Z0
	VPADDQ   Z3, Z2, Z2
	VPADDQ   Z0, Z4, Z4
	VPADDQ   Z2, Z5, Z5

next:
	ADDQ  $32, AX
	SUBQ  $32, CX
	CMPQ  CX, $32
	JGE   stripe
	TESTQ CX, CX
	JGT   last
	TOTAL512
	MOVQ  AX, ret+72(FP)
	RET

// LOOP256 leaves each vector of results in Y0 for USE.
#define LOOP256(USE, OP, loop) \
loop:                          \
	VMOVDQU (DX)(AX*1), Y0     \
	OP      (SI)(AX*1), Y0, Y0 \
	USE                        \
	ADDQ    $32, AX            \
	SUBQ    $4, CX             \
	JNE     loop               \
	JMP     done

#define STORE256 VMOVDQU Y0, (DI)(AX*1)

// func combineAVX2(op BitOp, dst, a, b *uint64, n int)
TEXT ·combineAVX2(SB), NOSPLIT, $0-40
	MOVBLZX op+0(FP), BX
	MOVQ    dst+8(FP), DI
	MOVQ    a+16(FP), SI
	MOVQ    b+24(FP), DX
	MOVQ    n+32(FP), CX
	XORL AX, AX
	DISPATCH
	LOOP256(STORE256, VPAND, and)
	LOOP256(STORE256, VPOR, or)
	LOOP256(STORE256, VPXOR, xor)
	LOOP256(STORE256, VPANDN, andNot)

done:
	VZEROUPPER
	RET

// The number of one bits in each of the 16 nibbles, then a mask for low nibbles.
DATA nibbleOnes<>+0(SB)/8, $0x0302020102010100
DATA nibbleOnes<>+8(SB)/8, $0x0403030203020201
DATA nibbleOnes<>+16(SB)/8, $0x0f0f0f0f0f0f0f0f
GLOBL nibbleOnes<>(SB), RODATA|NOPTR, $24

// AVX2 cannot count bits, so each nibble is looked up in Y8. Y5 stays zero.
#define COUNT256 \
	VPSRLW  $4, Y0, Y1 \
	VPAND   Y9, Y0, Y0 \
	VPAND   Y9, Y1, Y1 \
	VPSHUFB Y0, Y8, Y0 \
	VPSHUFB Y1, Y8, Y1 \
	VPADDB  Y1, Y0, Y0 \
	VPSADBW Y5, Y0, Y0 \
	VPADDQ  Y0, Y4, Y4

// func combineCountAVX2(op BitOp, a, b *uint64, n int) uint64
TEXT ·combineCountAVX2(SB), NOSPLIT, $0-40
	MOVBLZX        op+0(FP), BX
	MOVQ           a+8(FP), SI
	MOVQ           b+16(FP), DX
	MOVQ           n+24(FP), CX
	VBROADCASTI128 nibbleOnes<>+0(SB), Y8
	VPBROADCASTQ   nibbleOnes<>+16(SB), Y9
	CLEAR_SUMS
	XORL AX, AX
	DISPATCH
	LOOP256(COUNT256, VPAND, and)
	LOOP256(COUNT256, VPOR, or)
	LOOP256(COUNT256, VPXOR, xor)
	LOOP256(COUNT256, VPANDN, andNot)

done:
	TOTAL256
	MOVQ AX, ret+32(FP)
	RET
