#include "pmukit/common/access/jump_tables.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <map>
#include <optional>
#include <string_view>

#include "pmukit/common/base/endian.h"

namespace pmukit::internal {
namespace {

using Operation = Instruction::Operation;

constexpr size_t kMostTargets = 1 << 16;  // Of all a function's tables.
constexpr uint32_t kLookBack = 8;

// Position-independent code has offsets from the table's start, and other code has addresses.
struct Table {
  std::optional<uint64_t> TargetAt(const LoadedImage& image, uint64_t start, uint64_t at) const {
    const std::string_view bytes = image.BytesAt(at);
    if (bytes.size() < entry_bytes) return std::nullopt;
    return entry_bytes == 4 ? start + LoadLittle<int32_t>(bytes.data())
                            : LoadLittle<uint64_t>(bytes.data());
  }

  size_t entry_bytes = 4;
  std::vector<uint32_t> jumps = {};
};

bool IsIndirectJump(const Instruction& one) {
  return one.operation == Operation::kJump &&
         one.target.kind != Instruction::Operand::Kind::kConstant &&
         one.memory.space != Instruction::Memory::Space::kImage;
}

// The last of the few instructions that lead straight to `jump` to pass the test.
const Instruction* Before(std::span<const Instruction> code, uint32_t jump, auto test) {
  for (uint32_t i = jump + 1; i-- > jump - std::min(jump, kLookBack);) {
    if (i != jump && code[i].operation >= Operation::kJump) break;
    if (test(code[i])) return &code[i];
  }
  return nullptr;
}

}  // namespace

std::vector<JumpTable> FindJumpTables(const LoadedImage& image, std::span<const Instruction> code,
                                      absl::FunctionRef<bool(uint64_t address)> is_in_function) {
  std::vector<JumpTable> found(1);
  if (std::ranges::none_of(code, IsIndirectJump)) return found;
  std::map<uint64_t, Table> tables;
  std::array<std::vector<const Instruction*>, kNoGpr + 1> loads_of_tables;  // By register.
  for (const Instruction& one : code) {
    const uint64_t start = one.memory.displacement;
    if (one.operation == Operation::kLoadAddress &&
        one.memory.space == Instruction::Memory::Space::kImage &&
        is_in_function(Table().TargetAt(image, start, start).value_or(0))) {
      loads_of_tables[one.target.gpr].push_back(&one);
      tables[start];
    }
  }
  for (uint32_t i = 0; i < code.size(); ++i) {
    if (!IsIndirectJump(code[i])) continue;
    const Instruction* const read = Before(code, i, [](const Instruction& one) {
      return one.memory.loads && one.memory.scale == one.memory.bytes &&
             (one.memory.bytes == 4 ? one.operation == Operation::kExtend
                                    : one.memory.bytes == 8 && one.memory.base == kNoGpr);
    });
    if (read != nullptr && read->memory.bytes == 8) {
      Table& table = tables[read->memory.displacement];
      table.entry_bytes = 8;
      table.jumps.push_back(i);
    } else if (read != nullptr && !loads_of_tables[read->memory.base].empty()) {
      const std::vector<const Instruction*>& loads = loads_of_tables[read->memory.base];
      const auto after = std::ranges::upper_bound(loads, read);
      const Instruction* const load = after != loads.begin() ? *std::prev(after) : *after;
      tables[load->memory.displacement].jumps.push_back(i);
    } else if (!Before(code, i, [](const Instruction& one) {
                 return (one.written >> kRsp & 1) != 0 && one.operation != Operation::kCall;
               })) {
      found.front().jumps.push_back(i);
    }
  }
  size_t count = 0;
  for (auto entry = tables.begin(); entry != tables.end(); ++entry) {
    const auto& [start, table] = *entry;
    if (table.jumps.empty()) continue;
    const uint64_t end = std::next(entry) != tables.end() ? std::next(entry)->first : UINT64_MAX;
    found.push_back({table.jumps, {}});
    for (uint64_t at = start; at < end && ++count < kMostTargets; at += table.entry_bytes) {
      const std::optional<uint64_t> target = table.TargetAt(image, start, at);
      if (!target || !is_in_function(*target)) break;
      found.back().targets.push_back(*target);
    }
  }
  return found;
}

}  // namespace pmukit::internal
