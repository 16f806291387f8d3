#ifndef PMUKIT_EBB_BRANCH_HISTORY_H_
#define PMUKIT_EBB_BRANCH_HISTORY_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "pmukit/ebb/registers.h"

namespace pmukit::ebb {

inline constexpr size_t kBranchHistoryEntries = 32;

struct Branch {
  std::optional<uint64_t> from;  // Absent if the history lost it.
  std::optional<uint64_t> to;    // Absent for a direct branch: see DirectBranchTarget.
  bool mispredicted = false;

  friend constexpr bool operator==(const Branch&, const Branch&) = default;
};

// Calls `visit(Branch)` for the BHRB's entries, which run from the newest to the first zero.
constexpr void ForEachBranch(std::span<const uint64_t> entries, auto visit) {
  for (size_t i = 0; i < entries.size() && entries[i] != 0; ++i) {
    const BhrbEntry entry(entries[i]);
    const uint64_t address = entry.Get<"Address">();
    if (address == 0) continue;
    if (!entry.Get<"IsTarget">()) {
      visit(Branch{address, std::nullopt, entry.Get<"Mispredicted">()});
      continue;
    }
    Branch branch = {std::nullopt, address, entry.Get<"Mispredicted">()};
    const BhrbEntry source(i + 1 < entries.size() ? entries[i + 1] : 0);
    if (!source.Get<"IsTarget">() && source.Get<"Address">() != 0) {
      branch.from = source.Get<"Address">();
      ++i;
    }
    visit(branch);
  }
}

// Where the `b` or `bc` instruction at `address` leads. Empty for any other instruction.
constexpr std::optional<uint64_t> DirectBranchTarget(uint64_t address, uint32_t instruction) {
  const uint32_t opcode = instruction >> 26;
  if (opcode != 16 && opcode != 18) return std::nullopt;
  const int unused_bits = opcode == 18 ? 6 : 16;
  const int64_t offset = static_cast<int32_t>((instruction & ~3U) << unused_bits) >> unused_bits;
  const bool absolute = (instruction & 2) != 0;
  return (absolute ? 0 : address) + offset;
}

}  // namespace pmukit::ebb

#endif  // PMUKIT_EBB_BRANCH_HISTORY_H_
