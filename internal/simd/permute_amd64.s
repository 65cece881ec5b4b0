//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// In both kernels SI is the panel, CX the first lane of this vector and AX the result.

// AFFINE sets y = (x*mul + add) & mask with the given round's constants.
#define AFFINE(AND, round, x, mask, y) \
	VPMULLD (Panel_mul+4*const_PanelSize*round)(SI)(CX*4), x, y \
	VPADDD  (Panel_add+4*const_PanelSize*round)(SI)(CX*4), y, y \
	AND     mask, y, y

// IMAGES sets y to the images of x, as floats.
#define IMAGES(AND, XOR, x, mask, shift, y, spare) \
	AFFINE(AND, 0, x, mask, y) \
	VPSRLVD   shift, y, spare  \
	XOR       spare, y, y      \
	AFFINE(AND, 1, y, mask, y) \
	VPSRLVD   shift, y, spare  \
	XOR       spare, y, y      \
	AFFINE(AND, 2, y, mask, y) \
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
