//go:build !purego

#include "textflag.h"

// The bytes 0 to 63.
DATA ascending<>+0(SB)/8, $0x0706050403020100
DATA ascending<>+8(SB)/8, $0x0f0e0d0c0b0a0908
DATA ascending<>+16(SB)/8, $0x1716151413121110
DATA ascending<>+24(SB)/8, $0x1f1e1d1c1b1a1918
DATA ascending<>+32(SB)/8, $0x2726252423222120
DATA ascending<>+40(SB)/8, $0x2f2e2d2c2b2a2928
DATA ascending<>+48(SB)/8, $0x3736353433323130
DATA ascending<>+56(SB)/8, $0x3f3e3d3c3b3a3938
GLOBL ascending<>(SB), RODATA|NOPTR, $64

// COMPRESS packs the positions of the ones in the word at (SI) into the bytes of
// Z1. It leaves their number in BX, and that many low bits set in K2. Clearing Z1
// keeps AMD's cores from waiting for its old value.
#define COMPRESS \
	VPXOR         X1, X1, X1 \
	KMOVQ         (SI), K1   \
	POPCNTQ       (SI), BX   \
	VPCOMPRESSB.Z Z0, K1, Z1 \
	BZHIQ         BX, R8, AX \
	KMOVQ         AX, K2

// NEXT16 moves the next 16 positions, and their mask, to the front.
#define NEXT16 \
	VALIGND  $4, Z1, Z1, Z1 \
	KSHIFTRQ $16, K2, K2

#define STORE16(offset) \
	VPMOVZXBD X1, Z2     \
	VPADDD    Z3, Z2, Z2 \
	VMOVDQU32 Z2, K2, offset(DI)

// Every word gets the stores that usualOnes needs, even if they are masked out,
// so that the branches are predictable at any density.
//
// func positionsAVX512(dst *uint32, words *uint64, n int, base uint32, usualOnes int)
TEXT ·positionsAVX512(SB), NOSPLIT, $0-40
	MOVQ         dst+0(FP), DI
	MOVQ         words+8(FP), SI
	MOVQ         n+16(FP), CX
	MOVL         base+24(FP), AX
	MOVQ         usualOnes+32(FP), R9
	VPBROADCASTD AX, Z3
	MOVL         $64, AX
	VPBROADCASTD AX, Z4
	VMOVDQU64    ascending<>(SB), Z0
	MOVQ         $-1, R8

word:
	COMPRESS
	MOVQ    R9, DX
	CMPQ    BX, DX
	CMOVQGT BX, DX
	STORE16(0)
	CMPQ    DX, $16
	JLE     next
	NEXT16
	STORE16(64)
	CMPQ    DX, $32
	JLE     next
	NEXT16
	STORE16(128)
	CMPQ    DX, $48
	JLE     next
	NEXT16
	STORE16(192)

next:
	LEAQ   (DI)(BX*4), DI
	VPADDD Z4, Z3, Z3
	ADDQ   $8, SI
	DECQ   CX
	JNE    word
	VZEROUPPER
	RET

// The frame holds up to 4096 bytes, then their 16-bit offsets, each list with
// room for a vector more.
#define OFFSETS 4160

// Most bytes of a sparse bitmap are zero. The first pass packs the others into
// the frame, and the second decodes those eight at a time.
//
// func sparsePositionsAVX512(dst *uint32, words *uint64, n int, base uint32)
TEXT ·sparsePositionsAVX512(SB), 0, $12480-28
	MOVQ         words+8(FP), SI
	MOVQ         n+16(FP), CX
	VMOVDQU64    ascending<>(SB), Z0
	MOVQ         $-1, R8
	MOVQ         SP, R10
	XORL         DX, DX              // the number of bytes packed
	VPXOR        X3, X3, X3          // the offset of this vector, in each lane
	MOVL         $64, AX
	VPBROADCASTW AX, Z4

vector:
	CMPQ      CX, $8
	JLT       partial
	VMOVDQU64 (SI), Z1

pack:
	VPTESTMB      Z1, Z1, K1
	KMOVQ         K1, BX
	POPCNTQ       BX, BX
	VPXOR         X2, X2, X2
	VPCOMPRESSB.Z Z1, K1, Z1
	VPCOMPRESSB.Z Z0, K1, Z2
	VPMOVZXBW     X2, Y5
	VPADDW        Y3, Y5, Y5
	VMOVDQU       X1, (R10)(DX*1)
	VMOVDQU       Y5, OFFSETS(R10)(DX*2)
	CMPQ          BX, $16
	JGT           many

packed:
	ADDQ   BX, DX
	VPADDW Z4, Z3, Z3
	ADDQ   $64, SI
	SUBQ   $8, CX
	JGT    vector

	// Lane j of Z4 is base - 8j, as byte j of a packed word starts at position 8j.
	MOVQ         $0, (R10)(DX*1)
	MOVQ         dst+0(FP), DI
	MOVL         base+24(FP), AX
	VPBROADCASTD AX, Y4
	VPMOVZXBD    X0, Y5
	VPSLLD       $3, Y5, Y5
	VPSUBD       Y5, Y4, Y4
	MOVQ         R10, SI
	ADDQ         $OFFSETS, R10

word:
	COMPRESS
	VPMOVZXWD (R10), Y5
	VPSLLD    $3, Y5, Y5
	VPADDD    Y4, Y5, Y5
	MOVQ      DI, R9
	LEAQ      (DI)(BX*4), DI

sixteen:
	VPMOVZXBD X1, Z2
	VPSRLD    $3, Z2, Z3
	VPERMD    Z5, Z3, Z3
	VPADDD    Z3, Z2, Z2
	VMOVDQU32 Z2, K2, (R9)
	SUBQ      $16, BX
	JGT       more
	ADDQ      $8, SI
	ADDQ      $16, R10
	SUBQ      $8, DX
	JGT       word
	VZEROUPPER
	RET

more:
	NEXT16
	ADDQ $64, R9
	JMP  sixteen

partial:
	BZHIQ       CX, R8, AX
	KMOVB       AX, K1
	VMOVDQU64.Z (SI), K1, Z1
	JMP         pack

many:
	VMOVDQU64     Z1, (R10)(DX*1)
	VPMOVZXBW     Y2, Z5
	VPADDW        Z3, Z5, Z5
	VMOVDQU64     Z5, OFFSETS(R10)(DX*2)
	VEXTRACTI64X4 $1, Z2, Y2
	VPMOVZXBW     Y2, Z5
	VPADDW        Z3, Z5, Z5
	VMOVDQU64     Z5, OFFSETS+64(R10)(DX*2)
	JMP           packed

// POSITIONS stores eight positions for one byte, and keeps as many as it has ones.
#define POSITIONS(offset) \
	MOVBLZX   offset(SI), AX \
	VPMOVZXBD (DX)(AX*8), Y0 \
	POPCNTL   AX, AX         \
	VPADDD    Y1, Y0, Y0     \
	VPADDD    Y2, Y1, Y1     \
	VMOVDQU   Y0, (DI)       \
	LEAQ      (DI)(AX*4), DI

// func positionsAVX2(dst *uint32, words *uint64, n int, base uint32, table *[256][8]uint8)
TEXT ·positionsAVX2(SB), NOSPLIT, $0-40
	MOVQ         dst+0(FP), DI
	MOVQ         words+8(FP), SI
	MOVQ         n+16(FP), CX
	MOVL         base+24(FP), AX
	MOVQ         table+32(FP), DX
	VMOVD        AX, X1
	VPBROADCASTD X1, Y1
	MOVL         $8, AX
	VMOVD        AX, X2
	VPBROADCASTD X2, Y2

word:
	POSITIONS(0)
	POSITIONS(1)
	POSITIONS(2)
	POSITIONS(3)
	POSITIONS(4)
	POSITIONS(5)
	POSITIONS(6)
	POSITIONS(7)
	ADDQ $8, SI
	DECQ CX
	JNE  word
	VZEROUPPER
	RET
