//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// SEARCH is the body of both searches. COMPARE(x) must set bit s of R8 if word s
// of the column at SI is below x, and of R9 if it equals x.
#define SEARCH(COMPARE) \
	MOVQ    o+0(FP), DI        \
	MOVQ    keys+8(FP), SI     \
	COMPARE(key+24(FP))        \
	MOVQ    Order_used(DI), AX \
	MOVQ    AX, BX             \
	ANDQ    R8, AX             \
	ANDQ    R9, BX             \
	MOVQ    ties+16(FP), SI    \
	TESTQ   SI, SI             \
	JEQ     done               \
	TESTQ   BX, BX             \
	JEQ     done               \
	COMPARE(tie+32(FP))        \
	ANDQ    BX, R8             \
	ORQ     R8, AX             \
	ANDQ    R9, BX             \
done:                          \
	ORQ     AX, BX             \
	POPCNTQ AX, AX             \
	POPCNTQ BX, BX             \
	MOVQ    AX, lo+40(FP)      \
	MOVQ    BX, hi+48(FP)

#define ABOVE 6
#define EQUAL 0

// MASK512 gathers "Z16 is test to the word" for all 64 words. Registers from Z16
// up need no VZEROUPPER.
#define MASK512(test, mask) \
	VPCMPUQ  $test, 0(SI), Z16, K1   \
	VPCMPUQ  $test, 64(SI), Z16, K2  \
	VPCMPUQ  $test, 128(SI), Z16, K3 \
	VPCMPUQ  $test, 192(SI), Z16, K4 \
	KUNPCKBW K1, K2, K1              \
	KUNPCKBW K3, K4, K3              \
	KUNPCKWD K1, K3, K5              \
	VPCMPUQ  $test, 256(SI), Z16, K1 \
	VPCMPUQ  $test, 320(SI), Z16, K2 \
	VPCMPUQ  $test, 384(SI), Z16, K3 \
	VPCMPUQ  $test, 448(SI), Z16, K4 \
	KUNPCKBW K1, K2, K1              \
	KUNPCKBW K3, K4, K3              \
	KUNPCKWD K1, K3, K1              \
	KUNPCKDQ K5, K1, K1              \
	KMOVQ    K1, mask

#define COMPARE512(x) \
	VPBROADCASTQ x, Z16 \
	MASK512(ABOVE, R8)  \
	MASK512(EQUAL, R9)

// func searchOrderAVX512(o *Order, keys, ties *Column, key, tie uint64) (lo, hi int)
TEXT ·searchOrderAVX512(SB), NOSPLIT, $0-56
	SEARCH(COMPARE512)
	RET

// EIGHT repeats a step at offsets stride apart, from the highest down.
#define EIGHT(STEP, stride) \
	STEP(7*stride) \
	STEP(6*stride) \
	STEP(5*stride) \
	STEP(4*stride) \
	STEP(3*stride) \
	STEP(2*stride) \
	STEP(1*stride) \
	STEP(0*stride)

// AVX2 compares only signed words, so both sides have their sign bit, Y7, flipped.
#define SIGN_BITS \
	VPCMPEQQ Y7, Y7, Y7 \
	VPSLLQ   $63, Y7, Y7

// APPEND_BITS shifts the results of eight words, in Y2 and Y3, into mask.
#define APPEND_BITS(mask) \
	VPACKSSDW Y3, Y2, Y2    \
	VPERMQ    $0xd8, Y2, Y2 \
	VMOVMSKPS Y2, CX        \
	SHLQ      $8, mask      \
	ORQ       CX, mask

#define COMPARE_LINE(offset) \
	VPXOR    (offset)(SI), Y7, Y0    \
	VPXOR    (offset+32)(SI), Y7, Y1 \
	VPCMPGTQ Y0, Y6, Y2              \
	VPCMPGTQ Y1, Y6, Y3              \
	APPEND_BITS(R8)                  \
	VPCMPEQQ Y0, Y6, Y2              \
	VPCMPEQQ Y1, Y6, Y3              \
	APPEND_BITS(R9)

#define COMPARE256(x) \
	VPBROADCASTQ x, Y6      \
	VPXOR        Y7, Y6, Y6 \
	EIGHT(COMPARE_LINE, 64)

// func searchOrderAVX2(o *Order, keys, ties *Column, key, tie uint64) (lo, hi int)
TEXT ·searchOrderAVX2(SB), NOSPLIT, $0-56
	SIGN_BITS
	SEARCH(COMPARE256)
	VZEROUPPER
	RET

#define ADD_ABOVE512(offset) \
	VMOVDQU64 (offset)(SI), Z18     \
	VPCMPUQ   $ABOVE, Z16, Z18, K1  \
	VPADDQ    Z17, Z18, K1, Z18     \
	VMOVDQU64 Z18, (offset)(SI)

// func addAboveAVX512(values *Column, floor, delta uint64)
TEXT ·addAboveAVX512(SB), NOSPLIT, $0-24
	MOVQ         values+0(FP), SI
	VPBROADCASTQ floor+8(FP), Z16
	VPBROADCASTQ delta+16(FP), Z17
	EIGHT(ADD_ABOVE512, 64)
	RET

#define ADD_ABOVE256(offset) \
	VPXOR    (offset)(SI), Y7, Y0 \
	VPCMPGTQ Y6, Y0, Y0           \
	VPAND    Y5, Y0, Y0           \
	VPADDQ   (offset)(SI), Y0, Y0 \
	VMOVDQU  Y0, (offset)(SI)

// func addAboveAVX2(values *Column, floor, delta uint64)
TEXT ·addAboveAVX2(SB), NOSPLIT, $0-24
	MOVQ         values+0(FP), SI
	SIGN_BITS
	VPBROADCASTQ floor+8(FP), Y6
	VPXOR        Y7, Y6, Y6
	VPBROADCASTQ delta+16(FP), Y5
	EIGHT(ADD_ABOVE256, 32)
	ADDQ         $256, SI
	EIGHT(ADD_ABOVE256, 32)
	VZEROUPPER
	RET
