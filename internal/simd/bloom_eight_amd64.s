//go:build !purego

#include "go_asm.h"
#include "textflag.h"
#include "bloom_amd64.h"

// AVX-512 takes eight keys at a time, and sees a vector as a table of bytes with
// a row for each word of a block and a column for each key. Given a table of
// fields, VPMULTISHIFTQB picks from each word of a block the bit that one column
// names; K1 to K7 select columns 1 to 7. So a key's test is one instruction.

#define EACH_BYTE 0x0101010101010101

// Where each word's field starts in a pattern, a byte for each.
#define FIELD_BYTES (0x2a241e18120c0600+const_bloomFirstField*EACH_BYTE)

// The VPERMB indexes that transpose eight words of eight bytes.
DATA  transpose<>+0(SB)/8, $(0x3830282018100800+0*EACH_BYTE)
DATA  transpose<>+8(SB)/8, $(0x3830282018100800+1*EACH_BYTE)
DATA  transpose<>+16(SB)/8, $(0x3830282018100800+2*EACH_BYTE)
DATA  transpose<>+24(SB)/8, $(0x3830282018100800+3*EACH_BYTE)
DATA  transpose<>+32(SB)/8, $(0x3830282018100800+4*EACH_BYTE)
DATA  transpose<>+40(SB)/8, $(0x3830282018100800+5*EACH_BYTE)
DATA  transpose<>+48(SB)/8, $(0x3830282018100800+6*EACH_BYTE)
DATA  transpose<>+56(SB)/8, $(0x3830282018100800+7*EACH_BYTE)
GLOBL transpose<>(SB), RODATA|NOPTR, $64

#define BROADCAST(value, vector) \
	MOVQ         value, AX \
	VPBROADCASTQ AX, vector

#define CONSTANTS_512 \
	BROADCAST(R8, Z24)                         \
	BROADCAST(BloomBlocks_groups(DI), Z25)     \
	BROADCAST(BloomBlocks_groupBytes(DI), Z26) \
	BROADCAST($1, Z27)                         \
	BROADCAST($FIELD_BYTES, Z28)               \
	BROADCAST($EACH_BYTE, Z29)                 \
	VMOVDQU64 transpose<>(SB), Z30             \
	KMOVQ     AX, K0                           \
	KSHIFTLQ  $1, K0, K1                       \
	KSHIFTLQ  $2, K0, K2                       \
	KSHIFTLQ  $3, K0, K3                       \
	KSHIFTLQ  $4, K0, K4                       \
	KSHIFTLQ  $5, K0, K5                       \
	KSHIFTLQ  $6, K0, K6                       \
	KSHIFTLQ  $7, K0, K7

// LOCATE_8 is LOCATE for eight hashes: the groups' offsets go to the stack and the
// patterns to Z16. With under 2^32 groups, two 32-bit products make the high half.
#define LOCATE_8 \
	VPMULLQ   (SI)(R11*8), Z24, Z16 \
	VPSRLQ    $32, Z16, Z18         \
	VPMULUDQ  Z25, Z16, Z17         \
	VPMULUDQ  Z25, Z18, Z18         \
	VPSRLQ    $32, Z17, Z17         \
	VPADDQ    Z17, Z18, Z17         \
	VPSRLQ    $32, Z17, Z17         \
	VPMULUDQ  Z26, Z17, Z17         \
	VMOVDQU64 Z17, (R8)

// EACH_BLOCK_8 runs first on column 0 and rest on the others, for each block of the
// groups. They read the fields in Z17 and put the bits found in Z18. Then a
// key's word of Z19 has a bit for each that was clear, and tally takes it.
#define EACH_BLOCK_8(first, rest, tally) \
	MOVQ           BloomBlocks_words(DI), BX      \
	MOVQ           BloomBlocks_groupBytes(DI), R9 \
	VPXORQ         Z20, Z20, Z20                  \
next:                                             \
	VPMULLQ        Z24, Z16, Z16                  \
	VPMULTISHIFTQB Z16, Z28, Z17                  \
	VPERMB         Z17, Z30, Z17                  \
	first                                         \
	rest(1, K1)                                   \
	rest(2, K2)                                   \
	rest(3, K3)                                   \
	rest(4, K4)                                   \
	rest(5, K5)                                   \
	rest(6, K6)                                   \
	rest(7, K7)                                   \
	VPERMB         Z18, Z30, Z19                  \
	VPANDNQ        Z29, Z19, Z19                  \
	tally                                         \
	ADDQ           $64, BX                        \
	SUBQ           $64, R9                        \
	JNE            next

#define TEST_FIRST \
	MOVQ           (R8), AX \
	VPMULTISHIFTQB (BX)(AX*1), Z17, Z18

#define TEST_COLUMN(i, column) \
	MOVQ           (8*i)(R8), AX \
	VPMULTISHIFTQB (BX)(AX*1), Z17, column, Z18

#define TALLY_CLEAR VPORQ Z19, Z20, Z20

// SCRATCH points R8 at a whole cache line of the frame.
#define SCRATCH \
	MOVQ SP, R8  \
	ADDQ $63, R8 \
	ANDQ $-64, R8

// func bloomMarkAVX512(b *BloomBlocks, hashes *uint64, found *bool, n int)
TEXT ·bloomMarkAVX512(SB), NOSPLIT, $128-32
	TABLE(b+0(FP))
	BATCH(hashes+8(FP), found+16(FP), n+24(FP))
	CONSTANTS_512
	SCRATCH

loop:
	LOCATE_8
	EACH_BLOCK_8(TEST_FIRST, TEST_COLUMN, TALLY_CLEAR)
	VPMINUQ Z27, Z20, Z20
	VPXORQ  Z27, Z20, Z20
	VPMOVQB Z20, X20
	VMOVQ   X20, AX
	ORQ     AX, (R10)(R11*1)
	ADDQ    $8, R11
	JNE     loop
	RET

// Each key's block is stored before the next one's is loaded, as the two may be the same.
#define SET_BITS(counts) \
	VPROLVQ   counts, Z27, Z22 \
	VPORQ     Z21, Z22, Z22    \
	VMOVDQU64 Z22, (BX)(AX*1)

#define SET_FIRST \
	MOVQ           (R8), AX        \
	VMOVDQU64      (BX)(AX*1), Z21 \
	VPMULTISHIFTQB Z21, Z17, Z18   \
	SET_BITS(Z17)

#define SET_COLUMN(i, column) \
	MOVQ           (8*i)(R8), AX         \
	VMOVDQU64      (BX)(AX*1), Z21       \
	VPMULTISHIFTQB Z21, Z17, column, Z18 \
	VPSRLQ         $(8*i), Z17, Z22      \
	SET_BITS(Z22)

#define TALLY_COUNT \
	VPOPCNTQ Z19, Z19 \
	VPADDQ   Z19, Z20, Z20

// func bloomAddManyAVX512(b *BloomBlocks, hashes *uint64, added *bool, n int) (keys, set int)
TEXT ·bloomAddManyAVX512(SB), NOSPLIT, $128-48
	TABLE(b+0(FP))
	BATCH(hashes+8(FP), added+16(FP), n+24(FP))
	CONSTANTS_512
	SCRATCH
	XORL   R12, R12
	VPXORQ Z23, Z23, Z23

loop:
	LOCATE_8
	EACH_BLOCK_8(SET_FIRST, SET_COLUMN, TALLY_COUNT)
	VPADDQ  Z20, Z23, Z23
	VPMINUQ Z27, Z20, Z20
	VPMOVQB Z20, X20
	VMOVQ   X20, AX
	MOVQ    AX, (R10)(R11*1)
	POPCNTQ AX, AX
	ADDQ    AX, R12
	ADDQ    $8, R11
	JNE     loop

	// Sum the eight counts of bits.
	VSHUFI64X2 $0x4e, Z23, Z23, Z22
	VPADDQ     Z22, Z23, Z23
	VSHUFI64X2 $0xb1, Z23, Z23, Z22
	VPADDQ     Z22, Z23, Z23
	VPSHUFD    $0x4e, X23, X22
	VPADDQ     X22, X23, X23
	MOVQ       R12, keys+32(FP)
	VMOVQ      X23, set+40(FP)
	RET
