#include "pmukit/aie/tile_settings.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/text/quote.h"

namespace pmukit::aie::internal {
namespace {

using pmukit::internal::Quoted;
using Rank = SettingEntry::Rank;

constexpr size_t kMostEntries = 4096;

std::vector<std::string_view> Split(std::string_view text, char separator) {
  std::vector<std::string_view> parts = absl::StrSplit(text, separator, absl::SkipWhitespace());
  for (std::string_view& part : parts) part = absl::StripAsciiWhitespace(part);
  return parts;
}

// Such a set can take arguments of other forms, as in start_to_bytes_transferred:1M.
const MetricSet* UnplannableSetIn(std::string_view entry) {
  for (const std::string_view part : Split(entry, ':')) {
    for (const MetricSet& set : AllMetricSets()) {
      if (set.recipe.metrics.empty() && absl::EqualsIgnoreCase(set.name, part)) return &set;
    }
  }
  return nullptr;
}

}  // namespace

absl::Status ModuleSettings::AddTileBased(std::string_view value, size_t line) {
  entries_in_key_ = 0;
  for (const std::string_view entry : Split(value, ';')) {
    PMUKIT_RETURN_IF_ERROR(Add(entry, entry, line, false));
  }
  return absl::OkStatus();
}

absl::Status ModuleSettings::AddGraphBased(std::string_view value, size_t line) {
  entries_in_key_ = 0;
  for (const std::string_view entry : Split(value, ';')) {
    const std::vector<std::string_view> parts = Split(entry, ':');
    if (parts.size() < 3) {
      return absl::InvalidArgumentError(
          Quoted(entry) + " is not of the form GRAPH:KERNEL:SET, as in all:all:heat_map");
    }
    const bool is_all =
        absl::EqualsIgnoreCase(parts[0], "all") && absl::EqualsIgnoreCase(parts[1], "all");
    PMUKIT_RETURN_IF_ERROR(
        Add(entry, is_all ? entry.substr(parts[1].data() - entry.data()) : "", line, true));
  }
  return absl::OkStatus();
}

// `selection` is empty for an entry that names a graph or a part of one.
absl::Status ModuleSettings::Add(std::string_view text, std::string_view selection, size_t line,
                                 bool of_graph) {
  if (++entries_in_key_ > kMostEntries) {
    return absl::InvalidArgumentError(absl::StrCat("more than ", kMostEntries, " entries"));
  }
  if (const MetricSet* const set = UnplannableSetIn(text); set != nullptr || selection.empty()) {
    LeaveOut(text, line,
             set != nullptr ? set->recipe.obstacle
                            : "only the design's metadata says which tiles it names; use all:all "
                              "or a tile_based key");
    return absl::OkStatus();
  }
  PMUKIT_ASSIGN_OR_RETURN(const SelectionParts parts, SplitSelection(selection));
  SettingEntry entry = {
      .text = std::string(text),
      .line = line,
      .rank = of_graph ? Rank::kGraph : static_cast<Rank>(static_cast<int>(parts.reach) + 1),
      .selection = {{}, parts.tiles}};
  if (!absl::EqualsIgnoreCase(parts.what, "off")) {
    if (const absl::Status status = ChooseMetrics(parts, entry); !status.ok()) {
      LeaveOut(text, line, status.message());
      return absl::OkStatus();
    }
    PMUKIT_RETURN_IF_ERROR(TilesOf(array_, module_, entry.selection.tiles).status());
  }
  entries_.push_back(std::move(entry));
  return absl::OkStatus();
}

absl::Status ModuleSettings::ChooseMetrics(const SelectionParts& parts, SettingEntry& entry) const {
  PMUKIT_ASSIGN_OR_RETURN(entry.set, FindMetricSet(parts.what, module_));
  PMUKIT_RETURN_IF_ERROR(TilesOf(array_, module_, {{0, 0}, {0, 0}}).status());
  // XRT ignores a channel where the set has no choice of one, and the tiles of a one-tile set.
  if (!parts.channels.empty() && absl::StrContains(entry.set->recipe.metrics, '#')) {
    entry.channel = parts.channels.front();
  }
  if (entry.set->recipe.on_one_tile) {
    if (parts.tiles.first != Tile{0, 0}) {
      warn_(
          entry.line,
          Quoted(entry.text) +
              " counts the first core of column 0, as in XRT; for other cores, give --metric-set");
    }
    entry.selection.tiles = {{0, 0}, {0, 0}};
  }
  PMUKIT_ASSIGN_OR_RETURN(entry.selection.metrics,
                          MetricsOf(*entry.set, array_.device, entry.channel));
  TilePlan plan;
  const Tile any = {0, static_cast<int>(module_ != Module::kInterface)};
  if (const auto refusal = plan.Make(array_.device, any, entry.selection.metrics)) {
    return ToStatus(*refusal, array_.device);
  }
  if (entry.channel && parts.channels.back() != entry.channel) {
    warn_(entry.line, Quoted(entry.text) + " has two channels, but only the first is planned");
  }
  return absl::OkStatus();
}

void ModuleSettings::LeaveOut(std::string_view text, size_t line, std::string_view cause) const {
  warn_(line, absl::StrCat(Quoted(text), " is left out: ", cause));
}

EntriesByTile ModuleSettings::Resolve() {
  std::ranges::stable_sort(entries_, {}, &SettingEntry::rank);
  if (!last_all_wins_) {
    std::ranges::reverse(std::ranges::equal_range(entries_, Rank::kAll, {}, &SettingEntry::rank));
  }
  std::map<Tile, const SettingEntry*> winners;
  for (const SettingEntry& entry : entries_) {
    const SettingEntry* loser = nullptr;
    // An "off" beyond the array turns nothing off.
    for (const Tile tile :
         TilesOf(array_, module_, entry.selection.tiles).value_or(std::vector<Tile>())) {
      const SettingEntry* const before = std::exchange(winners[tile], &entry);
      if (before != nullptr && before->selection.metrics != entry.selection.metrics) loser = before;
    }
    if (loser != nullptr) {
      warn_(entry.line,
            absl::StrCat(Quoted(entry.text), " overrides ", Quoted(loser->text),
                         loser->line == entry.line ? "" : absl::StrCat(" of line ", loser->line)));
    }
  }
  EntriesByTile by_tile;
  for (const auto& [tile, entry] : winners) {
    if (entry->set != nullptr) by_tile[tile] = *entry;
  }
  return by_tile;
}

bool ModuleSettings::reaches_all_columns() const {
  return std::ranges::any_of(entries_, [](const SettingEntry& entry) {
    return entry.set != nullptr && entry.selection.tiles.last.column == TileRange::kToEnd;
  });
}

}  // namespace pmukit::aie::internal
