#include "textflag.h"

// func Prefetch(region []byte, offsets []uint32, size int)
TEXT ·Prefetch(SB), NOSPLIT, $0-56
	MOVD region_base+0(FP), R0
	MOVD offsets_base+24(FP), R1
	MOVD offsets_len+32(FP), R2
	MOVD size+48(FP), R4
	SUB  $1, R4
	CBZ  R2, done

next:
	MOVWU.P 4(R1), R3
	ADD     R0, R3
	ADD     R4, R3, R5

line:
	PRFM (R3), PLDL1KEEP
	ADD  $64, R3
	CMP  R5, R3
	BLT  line
	PRFM (R5), PLDL1KEEP
	SUBS $1, R2
	BNE  next

done:
	RET
