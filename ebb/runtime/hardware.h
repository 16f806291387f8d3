#ifndef PMUKIT_EBB_RUNTIME_HARDWARE_H_
#define PMUKIT_EBB_RUNTIME_HARDWARE_H_

#include <array>
#include <cstddef>
#include <cstdint>

#include "pmukit/ebb/cpu.h"
#include "pmukit/ebb/runtime/handler.h"
#include "pmukit/ebb/runtime/layout.h"

// The instructions that only ppc64le has. Elsewhere no sampler opens, so nothing calls these.
namespace pmukit::ebb::internal {

// What entry.S works with. Arrays are indexed by counter, less 1.
struct HandlerState {
  uint64_t scratch = 0;
  Callback callback = nullptr;
  void* context = nullptr;
  int* error_number = nullptr;
  volatile uint64_t mmcr0 = 0;  // These two are written as the handler leaves.
  volatile uint64_t bescr = 0;
  volatile uint64_t counters = 0;  // InUseBit and SampledBit.
  volatile uint64_t preloads[kCounters] = {};
  volatile uint64_t totals[kCounters] = {};  // Up to the last reload.
};

constexpr uint64_t InUseBit(int pmc) { return uint64_t{1} << (28 - pmc); }
inline constexpr uint64_t kBeyondPmc2Bit = InUseBit(7);
constexpr uint64_t SampledBit(int pmc) { return uint64_t{1} << pmc; }

#if PMUKIT_EBB_HARDWARE

static_assert(offsetof(HandlerState, callback) == PMUKIT_EBB_CALLBACK &&
              offsetof(HandlerState, context) == PMUKIT_EBB_CONTEXT &&
              offsetof(HandlerState, error_number) == PMUKIT_EBB_ERRNO &&
              offsetof(HandlerState, mmcr0) == PMUKIT_EBB_MMCR0 &&
              offsetof(HandlerState, bescr) == PMUKIT_EBB_BESCR &&
              offsetof(HandlerState, counters) == PMUKIT_EBB_COUNTERS &&
              offsetof(HandlerState, preloads) == PMUKIT_EBB_PRELOADS &&
              offsetof(HandlerState, totals) == PMUKIT_EBB_TOTALS);

extern "C" [[gnu::visibility("hidden")]] void pmukit_ebb_integer_entry();
extern "C" [[gnu::visibility("hidden")]] void pmukit_ebb_full_entry();

inline uint64_t EntryAddress(Saves saves) {
  return reinterpret_cast<uint64_t>(saves == Saves::kIntegerState ? pmukit_ebb_integer_entry
                                                                  : pmukit_ebb_full_entry);
}

#define PMUKIT_PPC_ASM(...) asm volatile(__VA_ARGS__ : "memory")

#else

inline uint64_t EntryAddress(Saves /*saves*/) { __builtin_trap(); }

#define PMUKIT_PPC_ASM(...) __builtin_trap()

#endif

template <int kSpr>
uint64_t ReadSpr() {
  uint64_t value = 0;
  PMUKIT_PPC_ASM("mfspr %0, %1" : "=r"(value) : "n"(kSpr));
  return value;
}

template <int kSpr>
void WriteSpr([[maybe_unused]] uint64_t value) {
  PMUKIT_PPC_ASM("mtspr %0, %1" : : "n"(kSpr), "r"(value));
}

// A register's number is part of the instruction, hence the recursion.
template <int kPmc = 1>
uint32_t ReadPmc(int pmc) {
  if constexpr (kPmc < kCounters) {
    if (pmc != kPmc) return ReadPmc<kPmc + 1>(pmc);
  }
  return static_cast<uint32_t>(ReadSpr<PMUKIT_SPR_PMC1 + kPmc - 1>());
}

template <int kPmc = 1>
void WritePmc(int pmc, uint64_t value) {
  if constexpr (kPmc < kCounters) {
    if (pmc != kPmc) return WritePmc<kPmc + 1>(pmc, value);
  }
  WriteSpr<PMUKIT_SPR_PMC1 + kPmc - 1>(value);
}

template <int kIndex>
uint64_t ReadBhrbEntry() {
  uint64_t entry = 0;
  PMUKIT_PPC_ASM("mfbhrbe %0, %1" : "=r"(entry) : "n"(kIndex));
  return entry;
}

inline void ClearBhrb() { PMUKIT_PPC_ASM("clrbhrb" : :); }

inline HandlerState* ThreadSlot() {
  HandlerState* state = nullptr;
  PMUKIT_PPC_ASM("ld %0, %1(13)" : "=r"(state) : "n"(PMUKIT_EBB_THREAD_SLOT));
  return state;
}

inline void SetThreadSlot([[maybe_unused]] HandlerState* state) {
  PMUKIT_PPC_ASM("std %0, %1(13)" : : "r"(state), "n"(PMUKIT_EBB_THREAD_SLOT));
}

}  // namespace pmukit::ebb::internal

#endif  // PMUKIT_EBB_RUNTIME_HARDWARE_H_
