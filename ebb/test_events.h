#ifndef PMUKIT_EBB_TEST_EVENTS_H_
#define PMUKIT_EBB_TEST_EVENTS_H_

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <random>
#include <vector>

#include "pmukit/ebb/cpu.h"
#include "pmukit/ebb/event.h"
#include "pmukit/ebb/event_fields.h"

namespace pmukit::ebb {

inline constexpr uint64_t kEbb = uint64_t{1} << 63;
inline constexpr Cpu kAllCpus[] = {Cpu::kPower8, Cpu::kPower9, Cpu::kPower10};

// Each has an alternative in Linux's driver for some CPU.
inline constexpr uint64_t kCodesWithAlternatives[] = {
    0x1e,    0x2,     0x200f4, 0x600f4, 0x400fa, 0x500fa, 0x20036, 0x40036,
    0x200f2, 0x300f2, 0x3e054, 0x400f0, 0x10134, 0x301e2, 0x10138, 0x40138,
    0x18082, 0x3e05e, 0x1d14e, 0x401e8, 0x1e054, 0x4000a, 0x2013c, 0x3012e};

// One of those, often cycles or instructions, or an event that competes with them for a counter or
// a shared setting.
inline uint64_t RandomClashingCode(std::mt19937& random) {
  constexpr uint64_t kRivals[] = {0x100fc, 0x200fa, 0x300fc, 0x400f6, 0x4080, 0x50c040, 0x240401e0};
  const uint64_t kind = random() % 4;
  if (kind == 0) return kRivals[random() % std::size(kRivals)];
  return kCodesWithAlternatives[random() % (kind == 1 ? 6 : std::size(kCodesWithAlternatives))];
}

// Random EBB events that mostly agree on their shared fields. About half of the groups are valid.
inline std::vector<Event> RandomGroup(Cpu cpu, size_t size, std::mt19937_64& random) {
  const auto sparse = [&] {
    uint64_t bits = random();
    for (int i = 0; i < 2; ++i) bits &= random();
    return bits;
  };
  const auto rarely = [&](uint64_t bits) { return random() % 16 == 0 ? bits : 0; };
  const uint64_t shared = sparse() & internal::KnownCodeBits(cpu) & ~uint64_t{0xffcff};
  const uint64_t config1 = sparse() >> (40 + random() % 24);
  uint64_t pmcs[] = {1, 2, 3, 4, 5, 6};
  std::ranges::shuffle(pmcs, random);
  std::vector<Event> events;
  for (size_t i = 0; i < size; ++i) {
    uint64_t code = pmcs[i] << 16 | (random() & 0xf8ff);
    if (rarely(1) != 0) code = random() % 2 == 0 ? 0x30056 : 0x4f052;
    code = pmcs[i] > 4 ? (pmcs[i] == 5 ? 0x500fa : 0x600f4) : code | shared;
    events.push_back({(code ^ rarely(uint64_t{1} << random() % 63)) | kEbb,
                      config1 ^ rarely(uint64_t{1} << random() % 20)});
  }
  return events;
}

}  // namespace pmukit::ebb

#endif  // PMUKIT_EBB_TEST_EVENTS_H_
