#include "pmukit/common/access/flow_graph.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <iterator>
#include <map>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "pmukit/common/base/endian.h"
#include "pmukit/common/binary/instruction.h"
#include "pmukit/common/binary/loaded_image.h"

namespace pmukit::internal {
namespace {

// Some indirect jumps, by their numbers, and the addresses that they lead to.
struct JumpTable {
  std::vector<uint32_t> jumps;
  std::vector<uint64_t> targets;
};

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

// The tables of a function's switches. The first is for the jumps whose table was not found, such
// as computed gotos, and has no targets. Tail calls are left out.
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

using Operation = Instruction::Operation;

constexpr uint32_t kNone = UINT32_MAX;
constexpr uint64_t kMostBytes = 1 << 20;
constexpr size_t kMostStepsForDominators = 1 << 24;

bool EndsBlock(const Instruction& one) { return one.operation >= Operation::kBranch; }

// Go puts other code right after such a call, which never returns.
bool IsGoPanic(const LoadedImage& image, const Instruction& one) {
  if (one.operation != Operation::kCall || one.target.kind != Instruction::Operand::Kind::kConstant)
    return false;
  const std::string_view callee = image.go_table().NameAt(one.target.constant);
  return (callee.starts_with("runtime.panic") && !callee.starts_with("runtime.panicCheck")) ||
         callee == "runtime.gopanic" || callee == "runtime.throw" || callee == "runtime.fatal";
}

const CodeRange* RangeOf(std::span<const CodeRange> ranges, uint64_t address) {
  const auto after = std::ranges::upper_bound(ranges, address, {}, &CodeRange::start);
  return after != ranges.begin() && address < std::prev(after)->end ? &*std::prev(after) : nullptr;
}

}  // namespace

FlowGraph::FlowGraph(const LoadedImage& image, std::span<const CodeRange> ranges) {
  if (Decode(image, ranges) && IndexAt(ranges.front().start) < instructions_.size()) {
    const uint32_t entry = IndexAt(ranges.front().start);
    const Successors successors = Link(image, entry);
    Order(successors, block_of_[entry]);
    if (FindDominators()) return;
  }
  instructions_.clear();
  blocks_.clear();
  order_.clear();
}

uint32_t FlowGraph::IndexAt(uint64_t address) const {
  return std::ranges::lower_bound(instructions_, address, {}, &Instruction::address) -
         instructions_.begin();
}

bool FlowGraph::Decode(const LoadedImage& image, std::span<const CodeRange> ranges) {
  ranges_.assign(ranges.begin(), ranges.end());
  std::ranges::stable_sort(ranges_, {}, &CodeRange::start);
  uint64_t bytes = 0;
  uint64_t end = 0;
  for (const CodeRange& range : ranges_) {
    bytes += std::min(range.end - range.start, kMostBytes + 1);
    if (range.start < std::exchange(end, range.end) || bytes > kMostBytes) return false;
  }
  instructions_.reserve(bytes / 4);
  for (const CodeRange& range : ranges_) {
    std::string_view code = image.BytesAt(range.start).substr(0, range.end - range.start);
    uint64_t address = range.start;
    while (const std::optional<Instruction> one = DecodeInstruction(code, address)) {
      if (one->operation != Operation::kNothing) instructions_.push_back(*one);
      code.remove_prefix(one->length);
      address = one->end();
    }
  }
  return !instructions_.empty() && instructions_.size() <= kMostInstructions;
}

// All the jumps through one table lead to a block of their own, so that edges do not multiply.
FlowGraph::Successors FlowGraph::Link(const LoadedImage& image, uint32_t entry) {
  const auto count = static_cast<uint32_t>(instructions_.size());
  const auto index_of = [&](uint64_t address) {
    const uint32_t index = RangeOf(ranges_, address) != nullptr ? IndexAt(address) : count;
    return index < count && (index == 0 || instructions_[index - 1].end() <= address) ? index
                                                                                      : kNone;
  };
  const std::vector<JumpTable> tables = FindJumpTables(
      image, instructions_, [&](uint64_t address) { return index_of(address) != kNone; });

  std::vector<std::pair<uint32_t, uint32_t>> edges;  // Between instructions.
  for (uint32_t i = 0; i < count; ++i) {
    const Instruction& one = instructions_[i];
    if ((one.operation == Operation::kBranch || one.operation == Operation::kJump) &&
        one.target.kind == Instruction::Operand::Kind::kConstant) {
      const uint32_t target = index_of(one.target.constant);
      // Go starts a function anew once it has grown the stack, which is no loop.
      const bool starts_anew =
          target == entry && one.operation == Operation::kJump && image.go_table().Has(one.address);
      if (!starts_anew) edges.emplace_back(i, target);
    }
  }
  for (const JumpTable& table : tables) {
    const auto hub = static_cast<uint32_t>(instructions_.size());
    instructions_.push_back({.address = UINT64_MAX, .operation = Operation::kTrap});
    for (const uint32_t jump : table.jumps) edges.emplace_back(jump, hub);
    for (const uint64_t target : table.targets) edges.emplace_back(hub, index_of(target));
  }
  std::erase_if(edges, [](const auto& edge) { return edge.second == kNone; });

  std::vector<bool> is_led_to(instructions_.size());
  is_led_to[entry] = true;
  for (const auto& [from, to] : edges) is_led_to[to] = true;
  for (uint32_t i = 0; i < instructions_.size(); ++i) {
    const bool starts_part =
        i == 0 || i >= count ||
        (ranges_.size() > 1 && RangeOf(ranges_, instructions_[i].address) !=
                                   RangeOf(ranges_, instructions_[i - 1].address));
    const bool follows_panic = !starts_part && IsGoPanic(image, instructions_[i - 1]);
    if (starts_part || follows_panic || is_led_to[i] || EndsBlock(instructions_[i - 1])) {
      blocks_.push_back({i});
      if (!starts_part && !follows_panic && instructions_[i - 1].operation <= Operation::kBranch) {
        edges.emplace_back(i - 1, i);
      } else if (!is_led_to[i] && i < count && !tables.front().jumps.empty()) {
        edges.emplace_back(count, i);  // Only a jump whose table is not known can lead here.
      }
    }
    blocks_.back().last = i;
    block_of_.push_back(static_cast<uint32_t>(blocks_.size() - 1));
  }
  std::ranges::sort(edges);
  edges.erase(std::ranges::unique(edges).begin(), edges.end());
  Successors successors(blocks_.size());
  for (const auto& [from, to] : edges) successors[block_of_[from]].push_back(block_of_[to]);
  return successors;
}

void FlowGraph::Order(const Successors& successors, uint32_t entry) {
  std::vector<uint32_t> reached_from(blocks_.size(), kNone);
  std::vector<std::pair<uint32_t, size_t>> path;
  const auto search = [&](uint32_t start) {
    if (reached_from[start] != kNone) return;
    const size_t done = order_.size();
    reached_from[start] = start;
    for (path = {{start, 0}}; !path.empty();) {
      const auto [block, next] = path.back();
      if (path.back().second++ == successors[block].size()) {
        order_.push_back(block);
        path.pop_back();
      } else if (const uint32_t to = successors[block][next]; reached_from[to] == kNone) {
        reached_from[to] = start;
        path.emplace_back(to, 0);
      }
    }
    std::reverse(order_.begin() + static_cast<ptrdiff_t>(done), order_.end());
  };
  search(entry);
  for (uint32_t block = 0; block < blocks_.size(); ++block) search(block);
  for (uint32_t rank = 0; rank < order_.size(); ++rank) {
    const uint32_t block = order_[rank];
    blocks_[block].rank = rank;
    for (const uint32_t to : successors[block]) {
      if (reached_from[to] == reached_from[block]) blocks_[to].predecessors.push_back(block);
    }
  }
}

// By the method of Cooper, Harvey and Kennedy, on ranks. A block with no earlier predecessor is its
// own dominator.
bool FlowGraph::FindDominators() {
  const auto count = static_cast<uint32_t>(order_.size());
  std::vector<uint32_t> above(count, kNone);
  size_t steps = 0;
  for (bool changed = true; std::exchange(changed, false);) {
    for (uint32_t rank = 0; rank < count; ++rank) {
      const auto& predecessors = blocks_[order_[rank]].predecessors;
      uint32_t common = predecessors.empty() ? rank : std::min(blocks_[predecessors[0]].rank, rank);
      for (const uint32_t predecessor : predecessors) {
        uint32_t other = blocks_[predecessor].rank;
        for (++steps; common != rank && above[other] != kNone && other != common; ++steps) {
          uint32_t& later = other > common ? other : common;
          later = above[later];
        }
        if (steps > kMostStepsForDominators) return false;
      }
      changed |= std::exchange(above[rank], common) != common;
    }
  }
  std::vector<uint32_t> sizes(count, 1);
  for (uint32_t rank = count; rank-- > 0;) {
    if (above[rank] != rank) sizes[above[rank]] += sizes[rank];
  }
  std::vector<uint32_t> next_free(count);
  uint32_t next_root = 0;
  for (uint32_t rank = 0; rank < count; ++rank) {
    uint32_t& next = above[rank] != rank ? next_free[above[rank]] : next_root;
    Block& block = blocks_[order_[rank]];
    block.dominated_from = next;
    block.dominated_to = next += sizes[rank];
    next_free[rank] = block.dominated_from + 1;
  }
  return true;
}

}  // namespace pmukit::internal
