#include "pmukit/ebb/family.h"

#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/registers/lookup.h"
#include "pmukit/ebb/registers.h"

namespace pmukit::ebb {
namespace {

constexpr GenerationName kCpus[] = {
    {"power8", "POWER8, POWER8E and POWER8NVL"},
    {"power9", "POWER9"},
    {"power10", "POWER10 and Power11", "power11"},
};

constexpr Register kRegisters[] = {
    internal::kEventCode.description(), internal::kEventConfig1.description(),
    internal::kPmc.description(),       internal::kBescr.description(),
    internal::kMmcr0.description(),     internal::kMmcr1.description(),
    internal::kMmcr2.description(),     internal::kMmcr3.description(),
    internal::kMmcra.description(),     internal::kSier.description(),
    internal::kBhrbEntry.description(),
};

constexpr RegisterFamily kFamily = {"ebb", kCpus, static_cast<int>(Cpu::kPower9), kRegisters};

}  // namespace

const RegisterFamily& Family() { return kFamily; }

std::string_view NameOf(Cpu cpu) { return kCpus[static_cast<size_t>(cpu)].name; }

absl::StatusOr<Cpu> ParseCpu(std::string_view name) {
  PMUKIT_ASSIGN_OR_RETURN(const int number, FindGeneration(kFamily, name));
  return static_cast<Cpu>(number);
}

}  // namespace pmukit::ebb
