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
