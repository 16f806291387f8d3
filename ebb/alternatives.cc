#include "pmukit/ebb/alternatives.h"

#include <algorithm>
#include <array>

#include "pmukit/ebb/event_fields.h"
#include "pmukit/ebb/registers.h"

namespace pmukit::ebb::internal {
namespace {

struct SameEvent {
  GenerationSet cpus;
  std::array<uint64_t, 3> codes;  // Then zeros.
};

// The codes are those of Linux 6.12's drivers. An EBB event belongs to a task, and a task never
// runs while the thread is idle, so there Linux takes cycles and run cycles for the same, and
// instructions and run instructions too.
constexpr SameEvent kSameEvents[] = {
    {.cpus = kP8 | kP9, .codes = {0x600f4, 0x200f4, 0x1e}},  // PM_RUN_CYC, PM_CYC
    {.cpus = kP8 | kP9, .codes = {0x500fa, 0x400fa, 0x2}},   // PM_RUN_INST_CMPL, PM_INST_CMPL
    {.cpus = kP8 | kP9, .codes = {0x200f2, 0x300f2}},        // PM_INST_DISP
    {.cpus = kP8 | kP9, .codes = {0x20036, 0x40036}},        // PM_BR_2PATH
    {.cpus = kP8 | kP9, .codes = {0x3e054, 0x400f0}},        // PM_LD_MISS_L1
    {.cpus = kP8, .codes = {0x4000a, 0x1e054}},              // PM_CMPLU_STALL
    {.cpus = kP8, .codes = {0x18082, 0x3e05e}},              // PM_L3_CO_MEPF
    {.cpus = kP8, .codes = {0x10134, 0x301e2}},              // PM_MRK_ST_CMPL
    {.cpus = kP8, .codes = {0x10138, 0x40138}},              // PM_BR_MRK_2PATH
    {.cpus = kP8, .codes = {0x1d14e, 0x401e8}},              // PM_MRK_DATA_FROM_L2MISS
    {.cpus = kP8, .codes = {0x2013c, 0x3012e}},              // PM_MRK_FILT_MATCH
    // The last code of these two is the one that perf's list has under the driver's name.
    {.cpus = kP10, .codes = {0x600f4, 0x1e, 0x100f0}},  // PM_CYC
    {.cpus = kP10, .codes = {0x500fa, 0x2, 0x100fe}},   // PM_INST_CMPL
};

}  // namespace

Alternatives AlternativesOf(Cpu cpu, Event event) {
  Alternatives all = {event};
  const uint64_t base = event.code & ~kLinuxBits;
  if (base == 0) return all;
  for (const auto& [cpus, codes] : kSameEvents) {
    if (!cpus.contains(cpu) || std::ranges::find(codes, base) == codes.end()) continue;
    for (const uint64_t code : codes) {
      if (code != 0 && code != base)
        all.push_back({code | (event.code & kLinuxBits), event.config1});
    }
  }
  return all;
}

std::optional<uint64_t> AlternativeTaken(Event asked, Event planned) {
  constexpr uint64_t kEbbBit = kCodeMask<Cpu::kPower9, "Ebb">;
  const uint64_t added = kEbbBit | If(PmcOf(asked) == 0, kCodeMask<Cpu::kPower9, "Pmc">);
  if (((asked.code ^ planned.code) & ~added) == 0) return std::nullopt;
  return planned.code & ~kEbbBit;
}

}  // namespace pmukit::ebb::internal
