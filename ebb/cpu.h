#ifndef PMUKIT_EBB_CPU_H_
#define PMUKIT_EBB_CPU_H_

#include <cstdint>

namespace pmukit::ebb {

// Power11 has POWER10's monitor.
enum class Cpu : uint8_t { kPower8, kPower9, kPower10 };

// The counters are PMC1 to PMC6. PMC5 counts only instructions, and PMC6 only cycles.
inline constexpr int kCounters = 6;
inline constexpr int kProgrammableCounters = 4;

}  // namespace pmukit::ebb

#endif  // PMUKIT_EBB_CPU_H_
