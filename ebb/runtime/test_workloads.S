#include "pmukit/ebb/runtime/layout.h"

#if PMUKIT_EBB_HARDWARE

  .abiversion 2
  .machine power8
  .text

.macro function name
  .globl \name
  .type \name, @function
\name:
.endm

// Runs `body n` for n from `first` to `last`.
.macro for_each body, first, last
  .set number, \first
  .rept \last - \first + 1
    \body number
    .set number, number + 1
  .endr
.endm

.irp name, SpinHere, SpinThere
function \name
  .cfi_startproc
  srdi 3, 3, 4
  mtctr 3
1:
  .rept 15
    addi 4, 4, 1
  .endr
  bdnz 1b
  blr
  .cfi_endproc
.endr
function SpinEnd
  blr

// In HoldState, r29 points at the integers and r30 at the vectors.
.macro keep_fpr n
  stfd \n, 8 * \n(1)
.endm
.macro restore_fpr n
  lfd \n, 8 * \n(1)
.endm
.macro load_vector n
  li 3, 32 + 16 * \n
  lxvd2x \n, 30, 3
.endm
.macro store_vector n
  li 3, 32 + 16 * \n
  stxvd2x \n, 30, 3
.endm
.macro load_red_zone n
  ld 3, 128 + 8 * \n(29)
  std 3, 8 * \n - 512(1)
.endm
.macro store_red_zone n
  ld 3, 8 * \n - 512(1)
  std 3, 128 + 8 * \n(29)
.endm

function HoldState
  stdu 1, -256(1)
  mflr 0
  mfcr 6
  mffs 0
  std 0, 32(1)
  std 6, 40(1)
  stfd 0, 48(1)
  std 2, 56(1)
  std 29, 64(1)
  std 30, 72(1)
  std 31, 80(1)
  for_each keep_fpr, 14, 31
  mr 29, 3
  mr 30, 4
  li 31, 0
  mtctr 5

  lvx 0, 0, 30
  mtvscr 0
  lfd 0, 16(30)
  mtfsf 0xff, 0
  for_each load_vector, 0, 51
  for_each load_red_zone, 0, 63
  ld 3, 104(29)
  ld 4, 112(29)
  ld 5, 120(29)
  mtlr 3
  mtxer 4
  mtcr 5
  .irp n, 0, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12
    ld \n, 8 * \n(29)
  .endr
1:
  addi 31, 31, 1
  bdnz 1b
  .irp n, 0, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12
    std \n, 8 * \n(29)
  .endr
  mflr 3
  mfxer 4
  mfcr 5
  std 3, 104(29)
  std 4, 112(29)
  std 5, 120(29)
  for_each store_red_zone, 0, 63
  for_each store_vector, 0, 51
  mffs 0
  stfd 0, 16(30)
  mfvscr 0
  stvx 0, 0, 30

  mr 3, 31
  for_each restore_fpr, 14, 31
  ld 0, 32(1)
  ld 6, 40(1)
  lfd 0, 48(1)
  mtlr 0
  mtcr 6
  mtfsf 0xff, 0
  ld 2, 56(1)
  ld 29, 64(1)
  ld 30, 72(1)
  ld 31, 80(1)
  addi 1, 1, 256
  blr

function CountOverflow
  ld 3, 0(5)
  addi 3, 3, 1
  std 3, 0(5)
  blr

.macro zero_vector n
  xxlxor \n, \n, \n
.endm
.macro zero_second_half n
  xxpermdi \n, \n, 0, 0
.endm
.macro zero_red_zone n
  std 0, 8 * \n - 288(1)
.endm

function CountAndOverwrite
  ld 3, 0(5)
  addi 3, 3, 1
  std 3, 0(5)
  .irp n, 0, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12
    li \n, 0
  .endr
  mtctr 0
  mtxer 0
  mtcrf 0xc7, 0
  for_each zero_red_zone, 0, 35
  for_each zero_vector, 0, 13
  for_each zero_second_half, 14, 31
  for_each zero_vector, 32, 51
  mtfsf 0xff, 0
  mtvscr 0
  blr

#endif

  .section .note.GNU-stack, "", %progbits
