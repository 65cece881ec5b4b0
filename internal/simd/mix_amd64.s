//go:build !purego

#include "go_asm.h"
#include "textflag.h"

#define BROADCAST(value, vector) \
	MOVQ         value, AX \
	VMOVQ        AX, X0    \
	VPBROADCASTQ X0, vector

// func mixAVX512(dst, src *uint64, n int, salt uint64)
TEXT ·mixAVX512(SB), NOSPLIT, $0-32
	MOVQ dst+0(FP), DI
	MOVQ src+8(FP), SI
	MOVQ n+16(FP), CX
	BROADCAST(salt+24(FP), Z4)
	BROADCAST($const_mixIncrement, Z5)
	BROADCAST($const_mixFirst, Z6)
	BROADCAST($const_mixSecond, Z7)
	XORL AX, AX

loop:
	VPXORQ    (SI)(AX*8), Z4, Z0
	VPADDQ    Z5, Z0, Z0
	VPSRLQ    $30, Z0, Z1
	VPXORQ    Z1, Z0, Z0
	VPMULLQ   Z6, Z0, Z0
	VPSRLQ    $27, Z0, Z1
	VPXORQ    Z1, Z0, Z0
	VPMULLQ   Z7, Z0, Z0
	VPSRLQ    $31, Z0, Z1
	VPXORQ    Z1, Z0, Z0
	VMOVDQU64 Z0, (DI)(AX*8)
	ADDQ      $8, AX
	CMPQ      AX, CX
	JLT       loop
	VZEROUPPER
	RET

// AVX2 has no 64-bit multiply, so Y0 *= factor is built from three 32-bit ones.
#define MULTIPLY(factor, factorHigh) \
	VPSRLQ   $32, Y0, Y1        \
	VPMULUDQ factor, Y1, Y1     \
	VPMULUDQ factorHigh, Y0, Y2 \
	VPMULUDQ factor, Y0, Y0     \
	VPADDQ   Y2, Y1, Y1         \
	VPSLLQ   $32, Y1, Y1        \
	VPADDQ   Y1, Y0, Y0

// func mixAVX2(dst, src *uint64, n int, salt uint64)
TEXT ·mixAVX2(SB), NOSPLIT, $0-32
	MOVQ   dst+0(FP), DI
	MOVQ   src+8(FP), SI
	MOVQ   n+16(FP), CX
	BROADCAST(salt+24(FP), Y4)
	BROADCAST($const_mixIncrement, Y5)
	BROADCAST($const_mixFirst, Y6)
	BROADCAST($const_mixSecond, Y7)
	VPSRLQ $32, Y6, Y8
	VPSRLQ $32, Y7, Y9
	XORL   AX, AX

loop:
	VPXOR   (SI)(AX*8), Y4, Y0
	VPADDQ  Y5, Y0, Y0
	VPSRLQ  $30, Y0, Y1
	VPXOR   Y1, Y0, Y0
	MULTIPLY(Y6, Y8)
	VPSRLQ  $27, Y0, Y1
	VPXOR   Y1, Y0, Y0
	MULTIPLY(Y7, Y9)
	VPSRLQ  $31, Y0, Y1
	VPXOR   Y1, Y0, Y0
	VMOVDQU Y0, (DI)(AX*8)
	ADDQ    $4, AX
	CMPQ    AX, CX
	JLT     loop
	VZEROUPPER
	RET
