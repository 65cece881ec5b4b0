//go:build !purego

#include "textflag.h"

// func prefetch(p unsafe.Pointer)
TEXT ·prefetch(SB), NOSPLIT, $0-8
	MOVQ       p+0(FP), AX
	PREFETCHT0 (AX)
	RET

// func prefetchMany(base unsafe.Pointer, stride uintptr, indexes []uint32)
TEXT ·prefetchMany(SB), NOSPLIT, $0-40
	MOVQ base+0(FP), DI
	MOVQ stride+8(FP), DX
	MOVQ indexes_base+16(FP), SI
	MOVQ indexes_len+24(FP), CX
	LEAQ (SI)(CX*4), CX
	JMP  test

loop:
	MOVL       (SI), AX
	IMULQ      DX, AX
	PREFETCHT0 (DI)(AX*1)
	ADDQ       $4, SI

test:
	CMPQ SI, CX
	JCS  loop
	RET

// func prefetchAll(p unsafe.Pointer, size uintptr)
TEXT ·prefetchAll(SB), NOSPLIT, $0-16
	MOVQ p+0(FP), AX
	MOVQ size+8(FP), CX
	ADDQ AX, CX
	ANDQ $-64, AX

loop:
	PREFETCHT0 (AX)
	ADDQ       $64, AX
	CMPQ       AX, CX
	JCS        loop
	RET
