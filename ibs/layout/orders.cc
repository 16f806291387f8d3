#include "pmukit/ibs/layout/orders.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <deque>
#include <tuple>
#include <utility>

#include "pmukit/ibs/profile/cache_line.h"

namespace pmukit::ibs::internal {
namespace {

// Only blocks of up to so many bytes are moved up to fill a hole.
constexpr uint64_t kLargestFiller = 8;
constexpr size_t kNoTeam = SIZE_MAX;

// Fields that move as one: a run of bit fields, or any other field.
struct Block {
  size_t first;
  size_t end;
  uint64_t bytes;
  uint64_t alignment;
  Heat heat;
  size_t cluster;
  size_t team;  // kNoTeam if it is unused, and so can lie anywhere.
  bool is_scattered;
};

std::vector<Block> BlocksOf(const StructShape& shape, const Packer& packer, const HeatMap& heat,
                            std::span<const size_t> teams) {
  std::vector<Block> blocks;
  for (size_t i = 0; i < shape.fields.size(); ++i) {
    const Field& field = shape.fields[i];
    if (field.anchor != Field::Anchor::kNone) continue;
    if (blocks.empty() || !field.is_bit_field() ||
        !shape.fields[blocks.back().first].is_bit_field() || blocks.back().end != i) {
      blocks.push_back({i, i, 0, 1, Heat::kCold, SIZE_MAX, kNoTeam, heat.IsScattered(i)});
    }
    Block& block = blocks.back();
    block.end = i + 1;
    block.bytes =
        RoundUp(field.bit_offset + field.bits - shape.fields[block.first].bit_offset, 8) / 8;
    block.alignment = std::max(block.alignment, packer.AlignmentOf(i));
    block.heat = std::max(block.heat, heat.HeatOf(i));
    block.cluster = std::min(block.cluster, heat.ClusterOf(i));
    if (teams[i] != 0 || (block.team == kNoTeam && heat.HeatOf(i) != Heat::kCold)) {
      block.team = teams[i];
    }
  }
  return blocks;
}

// Hot blocks come first, but for large arrays, which gain nothing from neighbours.
int TierOf(const Block& block) {
  if (block.heat == Heat::kCold) return 3;
  return block.is_scattered ? 2 : block.heat == Heat::kWarm ? 1 : 0;
}

using SortKey = std::tuple<int, size_t, uint64_t>;
using Strategy = SortKey (*)(const Block&);

// Blocks that are as good as each other keep their present order.
constexpr Strategy kStrategies[] = {
    // Hot blocks first, those of one function together, and without holes.
    [](const Block& one) -> SortKey {
      if (one.heat == Heat::kCold) return {TierOf(one), 0, ~one.alignment};
      return {TierOf(one), one.cluster, ~one.alignment};
    },
    // Hot blocks first, and without holes.
    [](const Block& one) -> SortKey { return {TierOf(one), 0, ~one.alignment}; },
    // Hot blocks first, and a large one last among them, since often only its start is hot.
    [](const Block& one) -> SortKey {
      return {TierOf(one), one.bytes > kLineBytes / 2 ? one.bytes : 0, ~one.alignment};
    },
    // Hot blocks last, next to a flexible array.
    [](const Block& one) -> SortKey { return {-TierOf(one), 0, ~one.alignment}; },
    // The smallest size.
    [](const Block& one) -> SortKey { return {0, ~one.alignment, TierOf(one)}; },
};

class Arranger {
 public:
  Arranger(const StructShape& shape, Packer packer, std::span<const size_t> teams,
           const HeatMap& heat)
      : shape_(shape), packer_(std::move(packer)) {
    for (size_t i = 0; i < shape.fields.size(); ++i) {
      const bool is_used = teams[i] != 0 || heat.HeatOf(i) != Heat::kCold;
      const Field::Anchor anchor = shape.fields[i].anchor;
      if (anchor == Field::Anchor::kFirst) packer_.Append(i);
      if ((anchor == Field::Anchor::kFixed || anchor == Field::Anchor::kFirst) && is_used) {
        team_ = teams[i];
      }
    }
  }

  void Append(const Block& block) {
    const bool changes_team = block.team != kNoTeam && team_ != kNoTeam && block.team != team_;
    if (block.team != kNoTeam) team_ = block.team;
    // alignas is not allowed on a bit field.
    changes_team && !shape_.fields[block.first].is_bit_field()
        ? packer_.AppendOnNewLine(block.first)
        : packer_.Append(block.first);
    for (size_t field = block.first + 1; field < block.end; ++field) packer_.Append(field);
  }

  // In their order, except that a small block moves up into a hole that it fits.
  void AppendFillingHoles(std::span<const Block> blocks) {
    std::array<std::deque<size_t>, kLargestFiller + 1> fillers;  // By size.
    for (size_t i = 0; i < blocks.size(); ++i) {
      if (blocks[i].bytes <= kLargestFiller) fillers[blocks[i].bytes].push_back(i);
    }
    std::vector<bool> is_placed(blocks.size());
    for (size_t next = 0; next < blocks.size();) {
      if (is_placed[next]) {
        ++next;
        continue;
      }
      size_t chosen = next;
      const uint64_t hole = packer_.HoleBefore(blocks[next].first);
      for (uint64_t size = std::min(hole, kLargestFiller); size > 0 && chosen == next; --size) {
        std::deque<size_t>& waiting = fillers[size];
        while (!waiting.empty() && is_placed[waiting.front()]) waiting.pop_front();
        if (!waiting.empty() && Fills(blocks[waiting.front()])) chosen = waiting.front();
      }
      Append(blocks[chosen]);
      is_placed[chosen] = true;
    }
  }

  Arrangement Finish() && {
    if (!shape_.fields.empty() && shape_.fields.back().anchor == Field::Anchor::kLast) {
      packer_.Append(shape_.fields.size() - 1);
    }
    return std::move(packer_).Finish();
  }

 private:
  bool Fills(const Block& block) const {
    return packer_.HoleBefore(block.first) == 0 &&
           (block.team == kNoTeam || team_ == kNoTeam || block.team == team_);
  }

  const StructShape& shape_;
  Packer packer_;
  size_t team_ = kNoTeam;  // Of the line being filled.
};

}  // namespace

std::vector<Arrangement> CandidateOrders(const StructShape& shape, const Packer& packer,
                                         const HeatMap& heat, std::span<const size_t> teams) {
  const std::vector<Block> blocks = BlocksOf(shape, packer, heat, teams);
  const bool has_teams = std::ranges::any_of(teams, [](size_t team) { return team != 0; });

  Arranger unchanged(shape, packer, teams, heat);
  for (const Block& block : blocks) unchanged.Append(block);
  std::vector<Arrangement> candidates = {std::move(unchanged).Finish()};
  for (const Strategy strategy : kStrategies) {
    std::vector<Block> sorted = blocks;
    std::ranges::stable_sort(sorted, {}, [&](const Block& one) {
      return std::pair(has_teams ? one.team : 0, strategy(one));
    });
    Arranger arranger(shape, packer, teams, heat);
    arranger.AppendFillingHoles(sorted);
    candidates.push_back(std::move(arranger).Finish());
  }
  return candidates;
}

}  // namespace pmukit::ibs::internal
