#include "pmukit/common/binary/call_frames.h"

#include <cstdlib>
#include <memory>
#include <span>

namespace pmukit::internal {
namespace {

std::vector<UnwindRule::Operation> Copy(const Dwarf_Op* operations, size_t count) {
  std::vector<UnwindRule::Operation> copy;
  for (const Dwarf_Op& one : std::span(operations, count)) {
    copy.push_back({one.atom, one.number, one.number2});
  }
  return copy;
}

}  // namespace

std::optional<UnwindRule> UnwindRuleAt(Dwarf_CFI* frames, uint64_t address) {
  Dwarf_Frame* frame = nullptr;
  if (dwarf_cfi_addrframe(frames, address, &frame) != 0) return std::nullopt;
  const std::unique_ptr<Dwarf_Frame, decltype(&std::free)> owner(frame, &std::free);
  UnwindRule rule;
  Dwarf_Op* operations = nullptr;
  size_t count = 0;
  if (dwarf_frame_info(frame, nullptr, nullptr, &rule.is_signal_frame) != Registers::kInstruction ||
      dwarf_frame_cfa(frame, &operations, &count) != 0) {
    return std::nullopt;
  }
  rule.frame_address = Copy(operations, count);
  for (size_t number = 0; number <= Registers::kInstruction; ++number) {
    Dwarf_Op room[3];
    if (number != Registers::kStackPointer &&
        dwarf_frame_register(frame, static_cast<int>(number), room, &operations, &count) == 0 &&
        count != 0) {
      rule.saved.push_back({number, Copy(operations, count)});
    }
  }
  return rule;
}

}  // namespace pmukit::internal
