#include "pmukit/aie/selection.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "pmukit/aie/event_names.h"
#include "pmukit/aie/metric_sets.h"
#include "pmukit/aie/names.h"
#include "pmukit/aie/tile_plan.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/text/names.h"
#include "pmukit/common/text/quote.h"
#include "re2/re2.h"

namespace pmukit::aie {
namespace {

using pmukit::internal::Quoted;

// Puts our name for a signal in the place of AMD's for its event, as "vector" for "INSTR_VECTOR".
std::string WithOurNames(std::string_view what, Device device) {
  std::string ours;
  for (const std::string_view name : absl::StrSplit(what, ',')) {
    const size_t start = name.rfind('.') + 1;
    const std::optional<Signal> signal =
        FindMetricSet(name.substr(start)).ok() || ParseMetric(name).ok()
            ? std::nullopt
            : internal::SignalOfEvent(device, name.substr(start));
    absl::StrAppend(&ours, name.substr(0, start), signal ? NameOf(*signal) : name.substr(start),
                    ",");
  }
  ours.pop_back();
  return ours;
}

// A set, if `what` is meant as one: it has no comma, and does not end in a signal's name.
absl::StatusOr<const MetricSet*> SetIn(std::string_view what) {
  const size_t dot = what.rfind('.');
  const std::string_view name = what.substr(dot + 1);
  for (const Signal signal : AllSignals()) {
    if (pmukit::internal::SameName(name, NameOf(signal))) return nullptr;
  }
  if (what.find(',') != std::string_view::npos) return nullptr;
  if (dot == std::string_view::npos) return FindMetricSet(name);
  const absl::StatusOr<Module> module = ParseModule(what.substr(0, dot));
  if (!module.ok()) return nullptr;
  return FindMetricSet(name, *module);
}

}  // namespace

absl::StatusOr<internal::SelectionParts> internal::SplitSelection(std::string_view text) {
  static constexpr LazyRE2 kAll = {"(?i)all:"};
  static constexpr LazyRE2 kColumn = {R"((\d{1,6})[:-])"};
  static constexpr LazyRE2 kCorner = {R"(\{(\d{1,6}),(\d{1,6})\}:)"};
  static constexpr LazyRE2 kWhat = {R"(([A-Za-z][\w.,-]*))"};
  static constexpr LazyRE2 kChannel = {R"(:(\d{1,6}))"};
  std::string compact(text);
  std::erase_if(compact, absl::ascii_isspace);
  std::string_view rest = compact;

  SelectionParts parts;
  auto& [first, last] = parts.tiles;
  if (RE2::Consume(&rest, *kColumn, &first.column)) {
    last.column = first.column;
    parts.reach = RE2::Consume(&rest, *kColumn, &last.column) ? SelectionParts::Reach::kRange
                                                              : SelectionParts::Reach::kOne;
  } else if (RE2::Consume(&rest, *kCorner, &first.column, &first.row)) {
    last = first;
    parts.reach = RE2::Consume(&rest, *kCorner, &last.column, &last.row)
                      ? SelectionParts::Reach::kRange
                      : SelectionParts::Reach::kOne;
  } else {
    RE2::Consume(&rest, *kAll);
  }
  RE2::Consume(&rest, *kWhat, &parts.what);
  for (int channel = 0; parts.channels.size() < 2 && RE2::Consume(&rest, *kChannel, &channel);) {
    parts.channels.push_back(channel);
  }
  if (parts.what.empty() || !rest.empty()) {
    return absl::InvalidArgumentError(
        Quoted(text) + " is not of the form [TILES:]SET[:CHANNEL], as in 0:3:ddr_bandwidth");
  }
  return parts;
}

absl::StatusOr<Selection> ParseSelection(std::string_view text, Device device) {
  PMUKIT_ASSIGN_OR_RETURN(const internal::SelectionParts parts, internal::SplitSelection(text));
  const std::string what = WithOurNames(parts.what, device);
  PMUKIT_ASSIGN_OR_RETURN(const MetricSet* const set, SetIn(what));
  if (parts.channels.size() > (set == nullptr ? 0 : 1)) {
    return absl::InvalidArgumentError(Quoted(text) + " has a channel too many");
  }
  Selection selection = {{}, parts.tiles};
  if (set == nullptr) {
    for (const std::string_view name : absl::StrSplit(what, ',')) {
      if (FindMetricSet(name).ok() && !ParseMetric(name).ok()) {
        return absl::InvalidArgumentError(Quoted(name) +
                                          " is a set; give each set by itself, not in a list");
      }
      PMUKIT_ASSIGN_OR_RETURN(selection.metrics.emplace_back(), ParseMetric(name));
    }
    return selection;
  }
  const std::optional<int> channel =
      parts.channels.empty() ? std::nullopt : std::optional(parts.channels.front());
  PMUKIT_ASSIGN_OR_RETURN(selection.metrics, MetricsOf(*set, device, channel));
  for (int* const end : {&selection.tiles.last.column, &selection.tiles.last.row}) {
    if (set->recipe.on_one_tile && *end == TileRange::kToEnd) *end = 0;
  }
  return selection;
}

std::string WhyNotPlanned(const MetricSet& set, const Array& array) {
  const absl::StatusOr<std::vector<Metric>> metrics = MetricsOf(set, array.device);
  if (!metrics.ok()) return std::string(set.recipe.obstacle);
  const absl::StatusOr<std::vector<Tile>> tiles = TilesOf(array, set.module, {});
  if (!tiles.ok()) return std::string(tiles.status().message());
  TilePlan plan;
  for (const Tile tile : *tiles) {
    const std::optional<Refusal> refusal = plan.Make(array.device, tile, *metrics);
    if (refusal) return internal::CauseOf(*refusal, array.device);
  }
  return "";
}

}  // namespace pmukit::aie
