//go:build !purego

#include "go_asm.h"
#include "textflag.h"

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

// Throughout: R8 multiplier, R9 words, R10 groups, R11 groupBytes,
// DX the hash and then its patterns, BX the block, R12 bytes left in the group.
#define TABLE(b) \
	MOVQ b, AX                       \
	MOVQ $const_BloomMultiplier, R8  \
	MOVQ BloomBlocks_words(AX), R9        \
	MOVQ BloomBlocks_groups(AX), R10      \
	MOVQ BloomBlocks_groupBytes(AX), R11

// LOCATE is BloomGroup. It leaves the group's offset in BX.
#define LOCATE(hash) \
	MOVQ  hash, DX    \
	IMULQ R8, DX      \
	MULXQ R10, BX, BX \
	IMULQ R11, BX

// EACH_BLOCK runs step on each block of the group. One block is the common case.
#define EACH_BLOCK(step, more, done) \
	step           \
	CMPQ R11, $64  \
	JEQ  done      \
	LEAQ -64(R11), R12 \
more:              \
	ADDQ $64, BX   \
	step           \
	SUBQ $64, R12  \
	JNE  more      \
done:

// AVX-512 keeps to Z16 and up, which need no VZEROUPPER. A rotation takes its
// count modulo 64, so a field needs no masking. MASK_512 leaves a block's bits in Z16.
#define CONSTANTS_512 \
	VMOVDQU64    fields<>(SB), Z30 \
	VPBROADCASTQ one<>(SB), Z31

#define MASK_512 \
	IMULQ        R8, DX        \
	VPBROADCASTQ DX, Z16       \
	VPSRLVQ      Z30, Z16, Z16 \
	VPROLVQ      Z16, Z31, Z16

// The TEST steps make CX nonzero if a bit is clear.
#define TEST_512 \
	MASK_512                      \
	VPTESTNMQ (R9)(BX*1), Z16, K1 \
	KMOVB     K1, AX              \
	ORL       AX, CX

// The SET steps add to CX the number of bits that were clear.
#define SET_512 \
	MASK_512                  \
	VMOVDQU64 (R9)(BX*1), Z17 \
	VPTESTNMQ Z17, Z16, K1    \
	VPORQ     Z17, Z16, Z16   \
	VMOVDQU64 Z16, (R9)(BX*1) \
	KMOVB     K1, AX          \
	POPCNTL   AX, AX          \
	ADDL      AX, CX

#define CONSTANTS_256 \
	VMOVDQU      fields<>+0(SB), Y8  \
	VMOVDQU      fields<>+32(SB), Y9 \
	VPBROADCASTQ one<>(SB), Y10      \
	VPBROADCASTQ lowSix<>(SB), Y11

// MASK_256 leaves a block's bits in Y0 and Y1, and its words in Y2 and Y3.
#define MASK_256 \
	IMULQ        R8, DX         \
	VMOVQ        DX, X1         \
	VPBROADCASTQ X1, Y1         \
	VPSRLVQ      Y8, Y1, Y0     \
	VPSRLVQ      Y9, Y1, Y1     \
	VPAND        Y11, Y0, Y0    \
	VPAND        Y11, Y1, Y1    \
	VPSLLVQ      Y0, Y10, Y0    \
	VPSLLVQ      Y1, Y10, Y1    \
	VMOVDQU      (R9)(BX*1), Y2 \
	VMOVDQU      32(R9)(BX*1), Y3

#define TEST_256 \
	MASK_256          \
	VPANDN Y0, Y2, Y0 \
	VPANDN Y1, Y3, Y1 \
	VPOR   Y0, Y1, Y0 \
	VPTEST Y0, Y0     \
	CMOVLNE R11, CX

// Packing leaves one 32-bit lane for each word, negative if the word is unchanged.
#define SET_256 \
	MASK_256                   \
	VPOR      Y0, Y2, Y0       \
	VPOR      Y1, Y3, Y1       \
	VMOVDQU   Y0, (R9)(BX*1)   \
	VMOVDQU   Y1, 32(R9)(BX*1) \
	VPCMPEQQ  Y0, Y2, Y0       \
	VPCMPEQQ  Y1, Y3, Y1       \
	VPACKSSDW Y0, Y1, Y0       \
	VMOVMSKPS Y0, AX           \
	XORL      $0xff, AX        \
	POPCNTL   AX, AX           \
	ADDL      AX, CX

// func bloomContains(b *BloomBlocks, hash uint64) bool
TEXT ·bloomContains(SB), NOSPLIT, $0-17
	CMPB ·level(SB), $const_AVX2
	JCS  portable
	TABLE(b+0(FP))
	LOCATE(hash+8(FP))
	XORL CX, CX
	CMPB ·level(SB), $const_AVX512
	JNE  avx2
	CONSTANTS_512
	EACH_BLOCK(TEST_512, more512, done512)
	TESTL CX, CX
	SETEQ ret+16(FP)
	RET

avx2:
	CONSTANTS_256
	EACH_BLOCK(TEST_256, more256, done256)
	TESTL CX, CX
	SETEQ ret+16(FP)
	VZEROUPPER
	RET

portable:
	JMP ·bloomContainsPortable(SB)

// func bloomAdd(b *BloomBlocks, hash uint64) int
TEXT ·bloomAdd(SB), NOSPLIT, $0-24
	CMPB ·level(SB), $const_AVX2
	JCS  portable
	TABLE(b+0(FP))
	LOCATE(hash+8(FP))
	XORL CX, CX
	CMPB ·level(SB), $const_AVX512
	JNE  avx2
	CONSTANTS_512
	EACH_BLOCK(SET_512, more512, done512)
	MOVQ CX, ret+16(FP)
	RET

avx2:
	CONSTANTS_256
	EACH_BLOCK(SET_256, more256, done256)
	MOVQ CX, ret+16(FP)
	VZEROUPPER
	RET

portable:
	JMP ·bloomAddPortable(SB)

// func bloomPrefetch(b *BloomBlocks, hashes *uint64, n int)
TEXT ·bloomPrefetch(SB), NOSPLIT, $0-24
	TABLE(b+0(FP))
	MOVQ hashes+8(FP), SI
	MOVQ n+16(FP), CX

loop:
	LOCATE((SI))
	EACH_BLOCK(PREFETCHT0 (R9)(BX*1), more, done)
	ADDQ $8, SI
	DECQ CX
	JNE  loop
	RET

// BATCH points SI and DI past the hashes and the results, and counts R13 up to 0.
#define BATCH(hashes, results, n) \
	MOVQ hashes, SI      \
	MOVQ results, DI     \
	MOVQ n, R13          \
	LEAQ (SI)(R13*8), SI \
	ADDQ R13, DI         \
	NEGQ R13

#define MARK(test) \
loop:                           \
	LOCATE((SI)(R13*8))         \
	XORL  CX, CX                \
	EACH_BLOCK(test, more, done) \
	TESTL CX, CX                \
	SETEQ AX                    \
	ORB   AX, (DI)(R13*1)       \
	INCQ  R13                   \
	JNE   loop

// ADD_MANY counts new keys in R14 and their bits in R15.
#define ADD_MANY(set) \
	XORL  R14, R14              \
	XORL  R15, R15              \
loop:                           \
	LOCATE((SI)(R13*8))         \
	XORL  CX, CX                \
	EACH_BLOCK(set, more, done) \
	ADDQ  CX, R15               \
	NEGL  CX                    \
	SETCS (DI)(R13*1)           \
	ADCQ  $0, R14               \
	INCQ  R13                   \
	JNE   loop

// func bloomMarkAVX512(b *BloomBlocks, hashes *uint64, found *bool, n int)
TEXT ·bloomMarkAVX512(SB), NOSPLIT, $0-32
	TABLE(b+0(FP))
	CONSTANTS_512
	BATCH(hashes+8(FP), found+16(FP), n+24(FP))
	MARK(TEST_512)
	RET

// func bloomMarkAVX2(b *BloomBlocks, hashes *uint64, found *bool, n int)
TEXT ·bloomMarkAVX2(SB), NOSPLIT, $0-32
	TABLE(b+0(FP))
	CONSTANTS_256
	BATCH(hashes+8(FP), found+16(FP), n+24(FP))
	MARK(TEST_256)
	VZEROUPPER
	RET

// func bloomAddManyAVX512(b *BloomBlocks, hashes *uint64, added *bool, n int) (keys, set int)
TEXT ·bloomAddManyAVX512(SB), NOSPLIT, $0-48
	TABLE(b+0(FP))
	CONSTANTS_512
	BATCH(hashes+8(FP), added+16(FP), n+24(FP))
	ADD_MANY(SET_512)
	MOVQ R14, keys+32(FP)
	MOVQ R15, set+40(FP)
	RET

// func bloomAddManyAVX2(b *BloomBlocks, hashes *uint64, added *bool, n int) (keys, set int)
TEXT ·bloomAddManyAVX2(SB), NOSPLIT, $0-48
	TABLE(b+0(FP))
	CONSTANTS_256
	BATCH(hashes+8(FP), added+16(FP), n+24(FP))
	ADD_MANY(SET_256)
	MOVQ R14, keys+32(FP)
	MOVQ R15, set+40(FP)
	VZEROUPPER
	RET
