//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// PERMUTE sets y to the images of x. AND and XOR are the instructions for the vector width.
#define PERMUTE(AND, XOR, mul0, add0, mul1, add1, mul2, add2, mask, shift, x, y, spare) \
	VPMULLD mul0, x, y      \
	VPADDD  add0, y, y      \
	AND     mask, y, y      \
	VPSRLVD shift, y, spare \
	XOR     spare, y, y     \
	VPMULLD mul1, y, y      \
	VPADDD  add1, y, y      \
	AND     mask, y, y      \
	VPSRLVD shift, y, spare \
	XOR     spare, y, y     \
	VPMULLD mul2, y, y      \
	VPADDD  add2, y, y      \
	AND     mask, y, y

// RUN is the body of a run kernel: the permutation at SI stays in registers, and x counts up.
#define RUN(AND, XOR, STORE, lanes, mul0, add0, mul1, add1, mul2, add2, mask, shift, step, x, y, spare) \
	VPBROADCASTD (Permutation_mul+0)(SI), mul0 \
	VPBROADCASTD (Permutation_add+0)(SI), add0 \
	VPBROADCASTD (Permutation_mul+4)(SI), mul1 \
	VPBROADCASTD (Permutation_add+4)(SI), add1 \
	VPBROADCASTD (Permutation_mul+8)(SI), mul2 \
	VPBROADCASTD (Permutation_add+8)(SI), add2 \
	VPBROADCASTD Permutation_mask(SI), mask    \
	VPBROADCASTD Permutation_shift(SI), shift  \
	VPBROADCASTD ·laneNumbers+(2*lanes)(SB), step \
	VPADDD       step, step, step              \
	VPADDD       ·laneNumbers(SB), x, x        \
	XORL         CX, CX                        \
loop:                                          \
	PERMUTE(AND, XOR, mul0, add0, mul1, add1, mul2, add2, mask, shift, x, y, spare) \
	STORE        y, (DI)(CX*4)                 \
	VPADDD       step, x, x                    \
	ADDQ         $lanes, CX                    \
	CMPQ         CX, $const_RunSize            \
	JLT          loop                          \
	VZEROUPPER

// func applyRunAVX512(p *Permutation, dst *[RunSize]uint32, first uint32)
TEXT ·applyRunAVX512(SB), NOSPLIT, $0-20
	MOVQ         p+0(FP), SI
	MOVQ         dst+8(FP), DI
	VBROADCASTSS first+16(FP), Z9
	RUN(VPANDD, VPXORD, VMOVDQU32, 16, Z0, Z1, Z2, Z3, Z4, Z5, Z6, Z7, Z8, Z9, Z10, Z11)
	RET

// func applyRunAVX2(p *Permutation, dst *[RunSize]uint32, first uint32)
TEXT ·applyRunAVX2(SB), NOSPLIT, $0-20
	MOVQ         p+0(FP), SI
	MOVQ         dst+8(FP), DI
	VBROADCASTSS first+16(FP), Y9
	RUN(VPAND, VPXOR, VMOVDQU, 8, Y0, Y1, Y2, Y3, Y4, Y5, Y6, Y7, Y8, Y9, Y10, Y11)
	RET

// In the panel kernels SI is the panel, CX the first lane of this vector and AX the result.

#define MUL(round) (Panel_mul+4*const_PanelSize*round)(SI)(CX*4)
#define ADD(round) (Panel_add+4*const_PanelSize*round)(SI)(CX*4)

// IMAGES sets y to the images of x, as floats.
#define IMAGES(AND, XOR, x, mask, shift, y, spare) \
	PERMUTE(AND, XOR, MUL(0), ADD(0), MUL(1), ADD(1), MUL(2), ADD(2), mask, shift, x, y, spare) \
	VCVTDQ2PS y, y

// NEXT merges the bits in DX into the result and goes on to the next vector.
#define NEXT(lanes) \
	SHLXQ CX, DX, DX          \
	ORQ   DX, AX              \
	ADDQ  $lanes, CX          \
	CMPQ  CX, Panel_count(SI) \
	JLT   loop

#define LESS $1

// func panelBelowAVX512(p *Panel, x uint32, bound float32) uint64
TEXT ·panelBelowAVX512(SB), NOSPLIT, $0-24
	MOVQ         p+0(FP), SI
	VBROADCASTSS x+8(FP), Z2
	VBROADCASTSS bound+12(FP), Z3
	VPBROADCASTD Panel_mask(SI), Z4
	VPBROADCASTD Panel_shift(SI), Z5
	XORL         AX, AX
	XORL         CX, CX

loop:
	IMAGES(VPANDD, VPXORD, Z2, Z4, Z5, Z0, Z1)
	VMULPS Panel_weight(SI)(CX*4), Z3, Z1
	VCMPPS LESS, Z1, Z0, K1
	KMOVW  K1, DX
	NEXT(16)
	MOVQ   AX, ret+16(FP)
	VZEROUPPER
	RET

// func panelBelowAVX2(p *Panel, x uint32, bound float32) uint64
TEXT ·panelBelowAVX2(SB), NOSPLIT, $0-24
	MOVQ         p+0(FP), SI
	VBROADCASTSS x+8(FP), Y2
	VBROADCASTSS bound+12(FP), Y3
	VPBROADCASTD Panel_mask(SI), Y4
	VPBROADCASTD Panel_shift(SI), Y5
	XORL         AX, AX
	XORL         CX, CX

loop:
	IMAGES(VPAND, VPXOR, Y2, Y4, Y5, Y0, Y1)
	VMULPS    Panel_weight(SI)(CX*4), Y3, Y1
	VCMPPS    LESS, Y1, Y0, Y0
	VMOVMSKPS Y0, DX
	NEXT(8)
	MOVQ      AX, ret+16(FP)
	VZEROUPPER
	RET
