// Where an event-based branch lands. Nothing has been saved, every register is live, and r2 may be
// any module's TOC. The counters are frozen and GE is off until the last few instructions.

#include "pmukit/ebb/runtime/layout.h"

#if PMUKIT_EBB_HARDWARE

// The outer frame steps over the red zone and makes the interrupted code look like a caller to
// glibc's backtrace(), which follows back chains. The inner one holds these, after its header.
#define OUTER (512 + 32)
#define GPR(n) (32 + 8 * (n))
#define SAVED_ERRNO GPR(1)
#define SAVED_LR GPR(13)
#define SAVED_CTR GPR(14)
#define SAVED_XER GPR(15)
#define SAVED_CR GPR(16)
#define SAVED_FPSCR GPR(17)
#define SAVED_VSCR GPR(18)
#define SAVED_VSX GPR(20)

  .abiversion 2
  .machine power8
  .text

// Compiled code keeps VS52 to VS63, but only half of each of VS14 to VS31.
.macro move_vectors instruction
  addi 5, 1, SAVED_VSX
  li 6, 16
  li 7, 32
  li 8, 48
  .irp n, 0, 4, 8, 12, 16, 20, 24, 28, 32, 36, 40, 44, 48
    .if \n
      addi 5, 5, 64
    .endif
    \instruction \n, 0, 5
    \instruction \n + 1, 6, 5
    \instruction \n + 2, 7, 5
    \instruction \n + 3, 8, 5
  .endr
.endm

// r11 is the state. Bit 3 + n of CR says whether PMCn is in use; bit n of r3 reports its overflow.
.macro reload_if_overflowed n
  bf 3 + \n, 1f
  mfspr 5, PMUKIT_SPR_PMC1 + \n - 1
  extsw. 0, 5
  bge 1f
  ld 6, PMUKIT_EBB_PRELOADS + 8 * (\n - 1)(11)
  ld 7, PMUKIT_EBB_TOTALS + 8 * (\n - 1)(11)
  mtspr PMUKIT_SPR_PMC1 + \n - 1, 6
  sub 5, 5, 6
  add 7, 7, 5
  std 7, PMUKIT_EBB_TOTALS + 8 * (\n - 1)(11)
  ori 3, 3, 1 << \n
1:
.endm

.macro entry name, vectors
  .set inner, SAVED_VSX + \vectors * 52 * 16
  .set frames, OUTER + inner
  .p2align 5
  .globl \name
  .hidden \name
  .type \name, @function
\name:
  .cfi_startproc
  .cfi_signal_frame
  .cfi_return_column 67
  .cfi_undefined 67  // Until EBBRR is on the stack.
  stdu 1, -OUTER(1)
  .cfi_def_cfa_offset OUTER
  stdu 1, -inner(1)
  .cfi_def_cfa_offset frames
  .irp n, 0, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12
    std \n, GPR(\n)(1)
    .cfi_offset \n, GPR(\n) - frames
  .endr
  mflr 5
  mfctr 6
  mfxer 7
  mfcr 8
  mfspr 4, PMUKIT_SPR_EBBRR
  std 5, SAVED_LR(1)
  std 6, SAVED_CTR(1)
  std 7, SAVED_XER(1)
  std 8, SAVED_CR(1)
  std 4, inner + 16(1)
  .cfi_offset 65, SAVED_LR - frames
  .cfi_offset 70, SAVED_CR - frames
  .cfi_offset 67, 16 - OUTER

  ld 11, PMUKIT_EBB_THREAD_SLOT(13)
  ld 10, PMUKIT_EBB_COUNTERS(11)
  li 3, 0
  // The alert should have frozen the counters, but QEMU does so only once.
  oris 0, 3, PMUKIT_MMCR0_FC_HIGH
  mtspr PMUKIT_SPR_MMCR0, 0
  mtcrf 0x60, 10
  reload_if_overflowed 1
  reload_if_overflowed 2
  bf 10, 3f  // Clear if none of the others is in use.
  .irp n, 3, 4, 5, 6
    reload_if_overflowed \n
  .endr
3:
  // No callback for a spurious branch, or for a counter that has no period.
  and. 3, 3, 10
  beq 2f

  .if \vectors
    move_vectors stxvd2x
    mffs 0
    stfd 0, SAVED_FPSCR(1)
    mfvscr 0
    li 5, SAVED_VSCR
    stvx 0, 1, 5
  .endif
  ld 6, PMUKIT_EBB_ERRNO(11)
  ld 12, PMUKIT_EBB_CALLBACK(11)
  ld 5, PMUKIT_EBB_CONTEXT(11)
  lwz 6, 0(6)
  mtctr 12
  stw 6, SAVED_ERRNO(1)
  bctrl  // callback({r3, r4}, r5)
  ld 11, PMUKIT_EBB_THREAD_SLOT(13)
  lwz 5, SAVED_ERRNO(1)
  ld 6, PMUKIT_EBB_ERRNO(11)
  stw 5, 0(6)
  // A reservation that the callback left must not let an interrupted stcx. succeed.
  stdcx. 5, 0, 11
  .if \vectors
    lfd 0, SAVED_FPSCR(1)
    mtfsf 0xff, 0, 1, 0
    li 5, SAVED_VSCR
    lvx 0, 1, 5
    mtvscr 0
    move_vectors lxvd2x
  .endif

2:
  ld 3, PMUKIT_EBB_MMCR0(11)
  ld 4, PMUKIT_EBB_BESCR(11)
  ld 5, SAVED_LR(1)
  ld 6, SAVED_CTR(1)
  ld 7, SAVED_XER(1)
  ld 8, SAVED_CR(1)
  mtlr 5
  mtctr 6
  mtxer 7
  mtcr 8
  .irp n, 0, 2, 5, 6, 7, 8, 9, 10, 11, 12
    ld \n, GPR(\n)(1)
  .endr
  // Counting starts again here, as late as it can. BESCR is written whole: QEMU ignores the
  // registers that set and clear its bits.
  mtspr PMUKIT_SPR_MMCR0, 3
  mtspr PMUKIT_SPR_BESCR, 4
  ld 3, GPR(3)(1)
  ld 4, GPR(4)(1)
  addi 1, 1, frames
  .cfi_def_cfa_offset 0
  rfebb 1
  .cfi_endproc
  .size \name, . - \name
.endm

entry pmukit_ebb_integer_entry, 0
entry pmukit_ebb_full_entry, 1

#endif

  .section .note.GNU-stack, "", %progbits
