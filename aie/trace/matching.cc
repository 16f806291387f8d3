#include "pmukit/aie/trace/matching.h"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <tuple>
#include <utility>

namespace pmukit::aie::trace::internal {
namespace {

// Far more than a broadcast takes to cross an array, and far less than timers differ by if they
// were zeroed at different times.
constexpr uint64_t kCloseCycles = 10'000;

bool HasType(const UnitSetup& setup, const Unit& unit) {
  return setup.packet_type == static_cast<int>(unit.header.Get<"Type">());
}

// Only a core's tile has two units, so elsewhere the row decides.
bool Fits(const UnitSetup& setup, const Unit& unit) {
  return setup.tile.row == unit.tile.row && (setup.module == unit.module || HasType(setup, unit));
}

}  // namespace

Module ModuleOf(PacketHeader header, const std::optional<Array>& array) {
  const int row = static_cast<int>(header.Get<"Row">());
  if (row == 0) return Module::kInterface;
  if (header.Get<"Type">() == 1 && !(array && row < array->first_core_row)) return Module::kMemory;
  const bool is_memory_tile = header.Get<"Type">() == 3 || (array && row < array->first_core_row);
  return is_memory_tile ? Module::kMemoryTile : Module::kCore;
}

std::vector<int> BestShifts(std::span<const Unit> units, const Design& design) {
  std::map<int, std::pair<int, int>> scores;  // Units that fit, and those with the same id.
  for (const Unit& unit : units) {
    std::map<int, bool> same_ids;
    for (const UnitSetup& setup : design.units) {
      if (!Fits(setup, unit)) continue;
      same_ids[unit.tile.column - setup.tile.column] |=
          setup.packet_id == static_cast<int>(unit.header.Get<"Id">());
    }
    for (const auto& [shift, same_id] : same_ids) {
      ++scores[shift].first;
      scores[shift].second += same_id ? 1 : 0;
    }
  }
  // A partition cannot begin left of the array, so a negative shift must fit better to count.
  const auto rank = [&](int shift) { return std::pair(scores[shift], shift >= 0); };
  std::vector<int> best;
  for (const auto& [shift, score] : scores) {
    if (!best.empty() && rank(shift) > rank(best.front())) best.clear();
    if (best.empty() || rank(shift) == rank(best.front())) best.push_back(shift);
  }
  // Column 0 of npu1 has no DMA at its interface, so partitions begin at 1.
  const int usual =
      design.array.device == Device::kAie2 && design.array.first_core_row == 2 ? 1 : 0;
  std::ranges::stable_sort(best, {}, [&](int shift) { return std::abs(shift - usual); });
  return best;
}

const UnitSetup* SetupOf(const Unit& unit, const Design& design, int shift) {
  const auto rank = [&](const UnitSetup& setup) {
    return std::pair(HasType(setup, unit), setup.module == unit.module);
  };
  const UnitSetup* best = nullptr;
  for (const UnitSetup& setup : design.units) {
    if (setup.tile.column + shift != unit.tile.column || !Fits(setup, unit)) continue;
    if (best == nullptr || rank(setup) > rank(*best)) best = &setup;
  }
  return best;
}

void Align(std::span<Unit> units, std::span<const std::optional<uint64_t>> timers) {
  std::vector<uint64_t> sorted;
  for (const std::optional<uint64_t>& timer : timers) {
    if (timer) sorted.push_back(*timer);
  }
  std::ranges::sort(sorted);
  uint64_t first = 0;
  ptrdiff_t most = 0;
  for (auto from = sorted.begin(); from != sorted.end(); ++from) {
    const ptrdiff_t count = std::upper_bound(from, sorted.end(), *from + kCloseCycles) - from;
    if (count > most) std::tie(first, most) = std::pair(*from, count);
  }
  for (size_t i = 0; i < units.size(); ++i) {
    if (timers[i] && *timers[i] - first <= kCloseCycles) units[i].start = *timers[i] - first;
  }
}

}  // namespace pmukit::aie::trace::internal
