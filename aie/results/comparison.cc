#include <array>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "pmukit/aie/family.h"
#include "pmukit/aie/names.h"
#include "pmukit/aie/results/report.h"
#include "pmukit/aie/results/stalls.h"

namespace pmukit::aie::results::internal {
namespace {

using pmukit::internal::Column;
using pmukit::internal::Document;
using pmukit::internal::Fact;

struct Figure {
  // Empty unless both have it, and it was not 0.
  std::optional<double> change() const {
    const auto [before, after] = values;
    return before && after && *before != 0 ? std::optional((*after - *before) / *before)
                                           : std::nullopt;
  }

  std::string where;
  std::string name;
  std::array<std::optional<double>, 2> values;  // Before and after.
};

// Only rates and shares are compared, so that the results may differ in their number of runs.
class Figures {
 public:
  enum class Part : uint8_t { kRun, kTotal, kUnit };
  using Key = std::tuple<Part, Unit, int>;  // The number orders the figures of a unit.

  void Add(const Analysis& analysis, size_t side) {
    const Rates rates = analysis.rates();
    Key key = {Part::kRun, {}, 0};
    std::string where = "a run";
    const auto add = [&](std::string name, std::optional<double> value) {
      ++std::get<int>(key);
      if (!value) return;
      figures_.try_emplace(key, Figure{where, std::move(name), {}}).first->second.values[side] =
          value;
    };
    const auto bandwidth = [&](std::optional<double> share) {
      return share ? std::optional(rates.GigabytesPerSecond(*share)) : std::nullopt;
    };
    if (const uint64_t ticks = HistoryOf(analysis).ticks(); ticks > 0) {
      add("duration_us",
          rates.Microseconds(static_cast<double>(ticks)) / static_cast<double>(analysis.runs()));
    }
    for (const SideTotal& total : TotalsOf(analysis)) {
      key = {Part::kTotal,
             {.tile = {}, .module = total.side.first, .direction = total.side.second},
             0};
      where = LabelOf(total.side);
      add("average_gb_per_s", total.average());
      add("peak_interval_gb_per_s", total.peak);
      add("channel_count", total.channels);
    }
    for (const auto& [unit, total] : analysis.totals()) {
      key = {Part::kUnit, unit, 0};
      where = results::NameOf(unit);
      add("average_gb_per_s", bandwidth(total.usage.share(Signal::kRunning)));
      add("peak_interval_gb_per_s", bandwidth(total.busiest_share));
      if (HasExactStallCycles(total.usage)) add("busy_share", BusyShare(total.usage));
      for (const Signal signal : AllSignals()) {
        if (signal != Signal::kRunning)
          add(absl::StrCat(aie::NameOf(signal), "_share"), total.usage.share(signal));
      }
    }
  }

  const std::map<Key, Figure>& all() const { return figures_; }

 private:
  std::map<Key, Figure> figures_;
};

std::string Summary(const Figure& figure, std::string_view unit) {
  const auto text = [&](std::optional<double> value) {
    return value ? absl::StrFormat("%.4g %s", *value, unit) : "not measured";
  };
  const std::optional<double> change = figure.change();
  return absl::StrCat(text(figure.values[0]), " -> ", text(figure.values[1]),
                      change ? absl::StrFormat(" (%+.1f%%)", 100 * *change) : "");
}

}  // namespace

Document ComparisonOf(const Analysis& before, const Analysis& after) {
  Figures figures;
  figures.Add(before, 0);
  figures.Add(after, 1);
  Document document = {.csv = "changes", .warnings = before.warnings()};
  document.warnings.insert(document.warnings.end(), after.warnings().begin(),
                           after.warnings().end());
  pmukit::internal::Table changes = {"changes",
                                     {{"unit", "Where"},
                                      {"figure", "Figure"},
                                      {"before", "Before"},
                                      {"after", "After"},
                                      {"change", "Change", Column::Style::kPercent}}};
  pmukit::internal::Facts verdicts;
  for (const auto& [key, label, analysis] :
       {std::tuple("before", "Before", &before), std::tuple("after", "After", &after)}) {
    const std::string_view device = aie::NameOf(analysis->device());
    const double clock = analysis->rates().clock_mhz;
    const bool is_assumed = OriginOf(*analysis).clock_is_assumed();
    document.facts.insert(
        document.facts.end(),
        {Fact{absl::StrCat(key, ".device"), "", device},
         Fact{absl::StrCat(key, ".run_count"), "", analysis->runs()},
         Fact{absl::StrCat(key, ".clock_mhz"), "", clock},
         Fact{absl::StrCat(key, ".clock_assumed"), "", is_assumed},
         Fact{"", label,
              absl::StrCat(analysis->runs(), analysis->runs() == 1 ? " run" : " runs", " on ",
                           aie::NameOf(OriginOf(*analysis).choice().array), " at ", clock, " ",
                           is_assumed ? aie::internal::kAssumedClockUnit : "MHz")}});
  }
  for (const auto& [key, figure] : figures.all()) {
    changes.rows.push_back(
        {figure.where, figure.name, figure.values[0], figure.values[1], figure.change()});
    const auto part = std::get<Figures::Part>(key);
    if (part == Figures::Part::kRun) {
      verdicts.push_back({"", "Time of a run", Summary(figure, "us")});
    } else if (part == Figures::Part::kTotal && figure.name == "average_gb_per_s") {
      verdicts.push_back({"", figure.where, Summary(figure, "GB/s")});
    } else if (figure.name == "channel_count" && figure.change().value_or(0) != 0) {
      verdicts.push_back({"", figure.where + " covers",
                          absl::StrCat(figure.values[0].value_or(0), " -> ",
                                       figure.values[1].value_or(0), " channels")});
    }
  }
  document.parts.emplace_back(std::move(changes));
  document.parts.emplace_back(std::move(verdicts));
  return document;
}

}  // namespace pmukit::aie::results::internal
