#ifndef PMUKIT_EBB_RUNTIME_LAYOUT_H_
#define PMUKIT_EBB_RUNTIME_LAYOUT_H_

// Shared by the assembly and C++.

#if defined(__powerpc64__) && defined(__LITTLE_ENDIAN__) && defined(__linux__)
#define PMUKIT_EBB_HARDWARE 1
#else
#define PMUKIT_EBB_HARDWARE 0
#endif

// The numbers under which a program reaches the registers.
#define PMUKIT_SPR_SIER 768
#define PMUKIT_SPR_MMCR2 769
#define PMUKIT_SPR_PMC1 771
#define PMUKIT_SPR_MMCR0 779
#define PMUKIT_SPR_SIAR 780
#define PMUKIT_SPR_EBBHR 804
#define PMUKIT_SPR_EBBRR 805
#define PMUKIT_SPR_BESCR 806
#define PMUKIT_MMCR0_FC_HIGH 0x8000  // The upper half of the word that has only FC set.

// From r13: a slot that glibc reserves for EBB handlers. It points at the thread's state, which the
// handler therefore finds without a TOC.
#define PMUKIT_EBB_THREAD_SLOT (-28720)

// Offsets in HandlerState.
#define PMUKIT_EBB_CALLBACK 8
#define PMUKIT_EBB_CONTEXT 16
#define PMUKIT_EBB_ERRNO 24
#define PMUKIT_EBB_MMCR0 32
#define PMUKIT_EBB_BESCR 40
#define PMUKIT_EBB_COUNTERS 48
#define PMUKIT_EBB_PRELOADS 56
#define PMUKIT_EBB_TOTALS 104

#endif  // PMUKIT_EBB_RUNTIME_LAYOUT_H_
