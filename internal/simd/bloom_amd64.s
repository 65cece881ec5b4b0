//go:build !purego

#include "go_asm.h"
#include "textflag.h"
#include "bloom_amd64.h"

// Where each word's field starts in a pattern.
DATA  fields<>+0(SB)/8, $(const_bloomFirstField+0)
DATA  fields<>+8(SB)/8, $(const_bloomFirstField+6)
DATA  fields<>+16(SB)/8, $(const_bloomFirstField+12)
DATA  fields<>+24(SB)/8, $(const_bloomFirstField+18)
DATA  fields<>+32(SB)/8, $(const_bloomFirstField+24)
DATA  fields<>+40(SB)/8, $(const_bloomFirstField+30)
DATA  fields<>+48(SB)/8, $(const_bloomFirstField+36)
DATA  fields<>+56(SB)/8, $(const_bloomFirstField+42)
GLOBL fields<>(SB), RODATA|NOPTR, $64

DATA  one<>+0(SB)/8, $1
GLOBL one<>(SB), RODATA|NOPTR, $8

DATA  lowSix<>+0(SB)/8, $63
GLOBL lowSix<>(SB), RODATA|NOPTR, $8

// These kernels take one key at a time. BX is its block and DX the pattern.

// LOCATE is BloomGroup. It leaves the last step to the pattern to MASK.
#define LOCATE(hash) \
	MOVQ  hash, DX                       \
	IMULQ R8, DX                         \
	MULXQ BloomBlocks_groups(DI), BX, BX \
	IMULQ BloomBlocks_groupBytes(DI), BX \
	ADDQ  BloomBlocks_words(DI), BX

// EACH_BLOCK runs step on each block of the group.
#define EACH_BLOCK(step, next) \
	MOVQ BloomBlocks_groupBytes(DI), R9 \
next:                                   \
	step                                \
	ADDQ $64, BX                        \
	SUBQ $64, R9                        \
	JNE  next

// MASK_512 leaves the key's bits in Z16 and the block in Z17; from Z16 up there is
// no need for VZEROUPPER. A rotation takes its count modulo 64, so fields need no masking.
#define MASK_512 \
	IMULQ        R8, DX                 \
	VPBROADCASTQ DX, Z16                \
	VPBROADCASTQ one<>(SB), Z18         \
	VMOVDQU64    (BX), Z17              \
	VPSRLVQ      fields<>(SB), Z16, Z16 \
	VPROLVQ      Z16, Z18, Z16          \
	VPTESTNMQ    Z17, Z16, K1

// The SET steps leave in AX the number of bits that were clear.
#define SET_512 \
	MASK_512                \
	VPORQ     Z17, Z16, Z16 \
	VMOVDQU64 Z16, (BX)     \
	KMOVB     K1, AX        \
	POPCNTL   AX, AX

// The TEST steps make CX nonzero if a bit is clear, and the COUNT steps add to it.
#define TEST_512 \
	MASK_512     \
	KMOVB K1, AX \
	ORL   AX, CX

#define COUNT_512 \
	SET_512 \
	ADDL AX, CX

#define CONSTANTS_256 \
	VMOVDQU      fields<>+0(SB), Y8  \
	VMOVDQU      fields<>+32(SB), Y9 \
	VPBROADCASTQ one<>(SB), Y10      \
	VPBROADCASTQ lowSix<>(SB), Y11

// MASK_256 leaves the key's bits in Y0 and Y1, and the block in Y2 and Y3.
#define MASK_256 \
	IMULQ        R8, DX      \
	VMOVQ        DX, X1      \
	VPBROADCASTQ X1, Y1      \
	VPSRLVQ      Y8, Y1, Y0  \
	VPSRLVQ      Y9, Y1, Y1  \
	VPAND        Y11, Y0, Y0 \
	VPAND        Y11, Y1, Y1 \
	VPSLLVQ      Y0, Y10, Y0 \
	VPSLLVQ      Y1, Y10, Y1 \
	VMOVDQU      (BX), Y2    \
	VMOVDQU      32(BX), Y3

#define TEST_256 \
	MASK_256           \
	VPANDN  Y0, Y2, Y0 \
	VPANDN  Y1, Y3, Y1 \
	VPOR    Y0, Y1, Y0 \
	VPTEST  Y0, Y0     \
	CMOVLNE R8, CX

// Packing leaves one 32-bit lane for each word, negative if the word is unchanged.
#define COUNT_256 \
	MASK_256             \
	VPOR      Y0, Y2, Y0 \
	VPOR      Y1, Y3, Y1 \
	VMOVDQU   Y0, (BX)   \
	VMOVDQU   Y1, 32(BX) \
	VPCMPEQQ  Y0, Y2, Y0 \
	VPCMPEQQ  Y1, Y3, Y1 \
	VPACKSSDW Y0, Y1, Y0 \
	VMOVMSKPS Y0, AX     \
	XORL      $0xff, AX  \
	POPCNTL   AX, AX     \
	ADDL      AX, CX

// func bloomContains(b *BloomBlocks, hash uint64) bool
TEXT ·bloomContains(SB), NOSPLIT, $0-17
	TABLE(b+0(FP))
	CMPB ·level(SB), $const_AVX512
	JNE  avx2
	LOCATE(hash+8(FP))
	CMPQ BloomBlocks_groupBytes(DI), $64
	JNE  wide
	MASK_512
	KORTESTB K1, K1
	SETEQ ret+16(FP)
	RET

wide:
	XORL  CX, CX
	EACH_BLOCK(TEST_512, next512)
	TESTL CX, CX
	SETEQ ret+16(FP)
	RET

avx2:
	CMPB  ·level(SB), $const_AVX2
	JNE   portable
	LOCATE(hash+8(FP))
	CONSTANTS_256
	XORL  CX, CX
	EACH_BLOCK(TEST_256, next256)
	TESTL CX, CX
	SETEQ ret+16(FP)
	VZEROUPPER
	RET

portable:
	JMP ·bloomContainsPortable(SB)

// func bloomAdd(b *BloomBlocks, hash uint64) int
TEXT ·bloomAdd(SB), NOSPLIT, $0-24
	TABLE(b+0(FP))
	CMPB ·level(SB), $const_AVX512
	JNE  avx2
	LOCATE(hash+8(FP))
	CMPQ BloomBlocks_groupBytes(DI), $64
	JNE  wide
	SET_512
	MOVQ AX, ret+16(FP)
	RET

wide:
	XORL CX, CX
	EACH_BLOCK(COUNT_512, next512)
	MOVQ CX, ret+16(FP)
	RET

avx2:
	CMPB ·level(SB), $const_AVX2
	JNE  portable
	LOCATE(hash+8(FP))
	CONSTANTS_256
	XORL CX, CX
	EACH_BLOCK(COUNT_256, next256)
	MOVQ CX, ret+16(FP)
	VZEROUPPER
	RET

portable:
	JMP ·bloomAddPortable(SB)

// func bloomPrefetchAVX2(b *BloomBlocks, hashes *uint64, n int)
TEXT ·bloomPrefetchAVX2(SB), NOSPLIT, $0-24
	TABLE(b+0(FP))
	BATCH(hashes+8(FP), $0, n+16(FP))

loop:
	LOCATE((SI)(R11*8))
	EACH_BLOCK(PREFETCHT0 (BX), next)
	INCQ R11
	JNE  loop
	RET

// func bloomMarkAVX2(b *BloomBlocks, hashes *uint64, found *bool, n int)
TEXT ·bloomMarkAVX2(SB), NOSPLIT, $0-32
	TABLE(b+0(FP))
	BATCH(hashes+8(FP), found+16(FP), n+24(FP))
	CONSTANTS_256

loop:
	LOCATE((SI)(R11*8))
	XORL  CX, CX
	EACH_BLOCK(TEST_256, next)
	TESTL CX, CX
	SETEQ AX
	ORB   AX, (R10)(R11*1)
	INCQ  R11
	JNE   loop
	VZEROUPPER
	RET

// func bloomAddManyAVX2(b *BloomBlocks, hashes *uint64, added *bool, n int) (keys, set int)
TEXT ·bloomAddManyAVX2(SB), NOSPLIT, $0-48
	TABLE(b+0(FP))
	BATCH(hashes+8(FP), added+16(FP), n+24(FP))
	CONSTANTS_256
	XORL R12, R12
	XORL R13, R13

loop:
	LOCATE((SI)(R11*8))
	XORL  CX, CX
	EACH_BLOCK(COUNT_256, next)
	ADDQ  CX, R13
	NEGL  CX                    // carries unless CX is 0
	SETCS (R10)(R11*1)
	ADCQ  $0, R12
	INCQ  R11
	JNE   loop
	MOVQ  R12, keys+32(FP)
	MOVQ  R13, set+40(FP)
	VZEROUPPER
	RET
