#include "pmukit/aie/plan.h"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "pmukit/aie/events.h"
#include "pmukit/aie/family.h"
#include "pmukit/aie/names.h"
#include "pmukit/aie/registers.h"
#include "pmukit/common/base/status_macros.h"

namespace pmukit::aie {
namespace {

absl::Status CheckShape(const Array& array) {
  const bool has_memory_tiles = internal::FactsOf(array.device, Module::kMemoryTile).channels > 0;
  const internal::DeviceFacts& facts = internal::FactsOf(array.device);
  const Tile farthest = LocationOf(array.device, UINT32_MAX).tile;
  if (array.columns < 1 || array.rows < 1 ||
      !AddressOf(array.device, {{array.columns - 1, array.rows - 1}, 0})) {
    return absl::InvalidArgumentError(
        absl::StrCat("an array of ", NameOf(array.device), " has 1 to ", farthest.column + 1,
                     " columns and 1 to ", farthest.row + 1, " rows"));
  }
  if (array.first_core_row < 1 || (array.first_core_row > 1 && !has_memory_tiles) ||
      (facts.address_row_gap != 0 &&
       array.first_core_row != internal::RowOf(array.device).first_core_row)) {
    return absl::InvalidArgumentError(absl::StrCat("the first core row of ", NameOf(array.device),
                                                   " cannot be ", array.first_core_row));
  }
  return absl::OkStatus();
}

// The order of a plan.
std::tuple<Module, Tile> KeyOf(Module module, Tile tile) {
  return {std::min(module, Module::kCore), tile};
}

std::string DescribeControl(const Plan& plan, const Write& write, Tile tile) {
  const auto same_tile = std::ranges::equal_range(
      plan.counters, KeyOf(write.module, tile), {},
      [](const Counter& one) { return KeyOf(one.metric.module, one.tile); });
  std::vector<std::string> parts;
  for (const Counter& counter : same_tile) {
    if (counter.metric.module != write.module || counter.index / 2 != write.index / 2) continue;
    parts.push_back(absl::StrCat("counter ", counter.index, " counts ", NameOf(counter.metric)));
    if (write.module == Module::kCore && counter.index == 0) {
      parts.back() += " (and no longer scrubs ECC)";
    }
  }
  return absl::StrJoin(parts, "; ");
}

std::string DescribeSlots(Device device, const Write& write) {
  const internal::ModuleFacts& facts = internal::FactsOf(device, write.module);
  std::vector<std::string> parts;
  // A zero byte after the last port is unused, though it selects slave port 0.
  for (int i = 0; i == 0 || (i < 4 && write.value >> (8 * i) != 0); ++i) {
    const internal::Port port = internal::PortIn(PortSelect(write.value), i);
    const Direction direction = port.master ? Direction::kS2mm : Direction::kMm2s;
    if (facts.trace_port != 0 && !port.master && port.index >= facts.trace_port) {
      parts.push_back(absl::StrCat("slot ", write.index + i, " watches the ",
                                   port.index > facts.trace_port ? "memory module's " : "",
                                   "trace"));
    }
    for (int channel = 0; channel < facts.ChannelsOf(direction); ++channel) {
      if (internal::PortOf(facts, direction, channel) != port) continue;
      parts.push_back(absl::StrCat("slot ", write.index + i, " watches ",
                                   port.master ? "s2mm" : "mm2s", channel));
    }
  }
  return absl::StrJoin(parts, "; ");
}

}  // namespace

absl::StatusOr<std::vector<Tile>> TilesOf(const Array& array, Module module,
                                          const TileRange& range) {
  PMUKIT_RETURN_IF_ERROR(CheckShape(array));
  std::pair rows = {array.first_core_row, array.rows};
  if (module == Module::kInterface) rows = {0, 1};
  if (module == Module::kMemoryTile) rows = {1, std::min(array.first_core_row, array.rows)};
  const int row_count = rows.second - rows.first;
  if (row_count < 1) {
    return absl::InvalidArgumentError(absl::StrCat("the array has no ", NameOf(module), " rows"));
  }
  const Tile last = {range.last.column == TileRange::kToEnd ? array.columns - 1 : range.last.column,
                     range.last.row == TileRange::kToEnd ? row_count - 1 : range.last.row};
  if (range.first.column < 0 || range.first.column > last.column || last.column >= array.columns) {
    return absl::InvalidArgumentError(absl::StrCat(
        "columns ", range.first.column, " to ", last.column, " are not among the array's 0 to ",
        array.columns - 1, last.column >= array.columns ? "; if it is wider, give --columns" : ""));
  }
  if (range.first.row < 0 || range.first.row > last.row || last.row >= row_count) {
    return absl::InvalidArgumentError(
        absl::StrCat(NameOf(module), " rows ", range.first.row, " to ", last.row,
                     " are not among the array's 0 to ", row_count - 1));
  }
  std::vector<Tile> tiles;
  for (int column = range.first.column; column <= last.column; ++column) {
    for (int row = range.first.row; row <= last.row; ++row) {
      tiles.push_back({column, rows.first + row});
    }
  }
  return tiles;
}

absl::StatusOr<Plan> MakePlan(const Array& array, std::span<const Selection> selections) {
  std::map<std::tuple<Module, Tile>, std::vector<Metric>> by_tile;
  for (const Selection& selection : selections) {
    for (const Metric& metric : selection.metrics) {
      PMUKIT_ASSIGN_OR_RETURN(const std::vector<Tile> tiles,
                              TilesOf(array, metric.module, selection.tiles));
      for (const Tile tile : tiles) {
        std::vector<Metric>& metrics = by_tile[KeyOf(metric.module, tile)];
        if (std::ranges::find(metrics, metric) == metrics.end()) metrics.push_back(metric);
      }
    }
  }
  Plan plan = {array, {}, {}};
  TilePlan one;
  for (const auto& [key, metrics] : by_tile) {
    const Tile tile = std::get<Tile>(key);
    if (const std::optional<Refusal> refusal = one.Make(array.device, tile, metrics)) {
      return absl::InvalidArgumentError(
          absl::StrCat(NameOf(tile), ": ", ToStatus(*refusal, array.device).message()));
    }
    plan.writes.insert(plan.writes.end(), one.writes().begin(), one.writes().end());
    plan.counters.insert(plan.counters.end(), one.counters().begin(), one.counters().end());
  }
  return plan;
}

uint32_t ReadAddressOf(Device device, const Counter& counter) {
  const uint32_t offset =
      internal::FactsOf(device, counter.metric.module).counter0 + (4 * counter.index);
  return AddressOf(device, Location{counter.tile, offset}).value_or(0);
}

std::string Describe(const Plan& plan, const Write& write) {
  constexpr std::string_view kSides[] = {"south", "west", "north", "east"};
  switch (write.purpose) {
    case Write::Purpose::kProgramRange:
      return absl::StrCat(write.index == 0 ? "start" : "end", " of the program range behind total");
    case Write::Purpose::kGroupMask:
      if (static_cast<Signal>(write.index) == Signal::kDmaActivity) {
        return "the stalls of one channel that make up dma_activity";
      }
      return absl::StrCat("the events that make up ", NameOf(static_cast<Signal>(write.index)));
    case Write::Purpose::kBroadcast:
      return absl::StrCat("broadcast ", NameOf(static_cast<Signal>(write.index)),
                          write.module == Module::kCore ? " to the memory module" : " to the core");
    case Write::Purpose::kBlockBroadcasts:
      return absl::StrCat("block those broadcasts to the ", kSides[write.index]);
    case Write::Purpose::kUnblockBroadcasts:
      return absl::StrCat("let those broadcasts go ", kSides[write.index]);
    case Write::Purpose::kChannelSelect:
      return "the channels behind the DMA events";
    case Write::Purpose::kPortSelect:
      return DescribeSlots(plan.array.device, write);
    case Write::Purpose::kZeroCounter:
      return absl::StrCat("zero counter ", write.index);
    case Write::Purpose::kComboInputs:
      return "the events that the combo events join";
    case Write::Purpose::kComboControl:
      return "how the combo events join them";
    case Write::Purpose::kCounterControl:
      break;
  }
  return DescribeControl(plan, write, LocationOf(plan.array.device, write.address).tile);
}

std::string internal::CauseOf(const Refusal& refusal, Device device) {
  const Metric& metric = refusal.metric;
  const internal::ModuleFacts& facts = internal::FactsOf(device, metric.module);
  const std::string reasons[] = {
      "the tile has no such module",
      absl::StrCat(NameOf(device), " has no such event there, or its set-up is not public"),
      absl::StrCat("the module has channels 0 to ", facts.ChannelsOf(metric.direction) - 1),
      absl::StrCat("the ", NameOf(metric.module), " module of ", NameOf(device), " has only ",
                   facts.counters, " counters"),
      "a memory tile has DMA events for only 2 channels in each direction",
      "a tile can count dma_activity for only 1 channel",
      "the module's combo events or DMA selectors are all in use",
  };
  if (facts.counters == 0 && refusal.rule != Refusal::Rule::kNoSuchTile) {
    return absl::StrCat(NameOf(device),
                        metric.module == Module::kMemoryTile && facts.channels > 0
                            ? " has memory tiles, but their registers are not public"
                            : " has no such module");
  }
  return reasons[static_cast<size_t>(refusal.rule)];
}

absl::Status ToStatus(const Refusal& refusal, Device device) {
  return absl::InvalidArgumentError(absl::StrCat("cannot count ", NameOf(refusal.metric), ": ",
                                                 internal::CauseOf(refusal, device)));
}

}  // namespace pmukit::aie
