#include "textflag.h"

// func Prefetch(region []byte, offsets []uint32, size int)
TEXT ·Prefetch(SB), NOSPLIT, $0-56
	MOVQ region_base+0(FP), AX
	MOVQ offsets_base+24(FP), SI
	MOVQ offsets_len+32(FP), CX
	MOVQ size+48(FP), BX
	JMP  test

next:
	MOVL (SI), DX
	ADDQ AX, DX
	LEAQ -1(DX)(BX*1), DI

line:
	PREFETCHT0 (DX)
	ADDQ       $64, DX
	CMPQ       DX, DI
	JLT        line
	PREFETCHT0 (DI)
	ADDQ       $4, SI

test:
	DECQ CX
	JGE  next
	RET
