#include "pmukit/ibs/stream/user_registers.h"

#include <algorithm>
#include <array>
#include <bit>
#include <string_view>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "pmukit/common/base/endian.h"

namespace pmukit::ibs::internal {
namespace {

using perfdata::SampleField;
using pmukit::internal::LoadLittle;
using pmukit::internal::Registers;

using Version = std::array<int, 3>;
constexpr Version kKnownToBeFixed = {7, 3, 8};

Version VersionOf(std::string_view release) {
  const std::vector<std::string_view> parts = absl::StrSplit(release, absl::ByAnyChar(".-+"));
  Version version = {};
  for (size_t i = 0; i < std::min(parts.size(), version.size()); ++i) {
    if (!absl::SimpleAtoi(parts[i], &version[i])) break;
  }
  return version;
}

// An older kernel may have been given the fix.
bool ShowsFix(const RawSample& raw) {
  if (!IsTaggedUserCode(*raw.record)) return false;
  const perfdata::Sample sample(*raw.record);
  const std::optional<Registers> registers = UserRegistersOf(sample);
  return registers && sample.ip() && registers->values[Registers::kInstruction] != sample.ip();
}

}  // namespace

std::optional<Registers> UserRegistersOf(const perfdata::Sample& sample) {
  // perf's numbers, by DWARF's.
  constexpr int kPerfNumbers[] = {0, 3, 2, 1, 4, 5, 6, 7, 16, 17, 18, 19, 20, 21, 22, 23, 8};
  constexpr uint64_t kStackAndInstruction = 3 << 7;
  const uint64_t mask = sample.event().attr.sample_regs_user;
  const std::string_view words = sample.Bytes(SampleField::kRegsUser);
  if (words.size() <= 8 || LoadLittle<uint64_t>(words.data()) != PERF_SAMPLE_REGS_ABI_64 ||
      (mask & kStackAndInstruction) != kStackAndInstruction) {
    return std::nullopt;
  }
  // Without an instruction for it, counting bits is slow, so the usual masks count them once.
  const bool has_all = HasAllRegisters(sample.event());
  const int segments = std::popcount(mask & 0xfe00);
  Registers registers;
#pragma GCC unroll 17
  for (size_t i = 0; i < registers.values.size(); ++i) {
    const int number = kPerfNumbers[i];
    const uint64_t bit = uint64_t{1} << number;
    if (!has_all && (mask & bit) == 0) continue;
    const size_t place = !has_all     ? std::popcount(mask & (bit - 1))
                         : number < 9 ? number
                                      : number - 7 + segments;
    registers.values[i] = LoadLittle<uint64_t>(&words[8 * (1 + place)]);
  }
  return registers;
}

std::optional<uint64_t> TopOfStack(const perfdata::Sample& sample) {
  // Its size, its bytes, and how many of those hold the stack.
  const std::string_view field = sample.Bytes(SampleField::kStackUser);
  if (field.size() < 24 || LoadLittle<uint64_t>(&field[field.size() - 8]) < 8) return std::nullopt;
  return LoadLittle<uint64_t>(&field[8]);
}

bool HasAllRegisters(const perfdata::Event& event) {
  constexpr uint64_t kGeneralAndInstruction = 0xff01ff;
  return event.layout.Has(SampleField::kRegsUser) &&
         (event.attr.sample_regs_user & kGeneralAndInstruction) == kGeneralAndInstruction;
}

bool IsTaggedUserCode(const perfdata::Record& record) {
  return (record.misc() & (PERF_RECORD_MISC_CPUMODE_MASK | PERF_RECORD_MISC_EXACT_IP)) ==
         (PERF_RECORD_MISC_USER | PERF_RECORD_MISC_EXACT_IP);
}

bool MixedRegisters::MayBeIn(const SampleBatch& batch, const perfdata::Header& header) {
  if (is_kernel_fixed_ || std::ranges::none_of(header.events, CopiesStacks)) return false;
  const auto is_of_ibs = [](const RawSample& one) { return one.pmu.has_value(); };
  if (!header.cpu_id.starts_with("AuthenticAMD") && std::ranges::none_of(batch.samples, is_of_ibs))
    return false;
  is_kernel_fixed_ = VersionOf(header.kernel_release) >= kKnownToBeFixed ||
                     std::ranges::any_of(batch.samples, ShowsFix);
  return !is_kernel_fixed_;
}

}  // namespace pmukit::ibs::internal
