#include "pmukit/ibs/diff/comparability.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "pmukit/common/text/plain_text.h"

namespace pmukit::ibs::internal {
namespace {

// A run may lack this share of its samples.
constexpr double kMostMissing = 0.01;

using Settings = std::array<std::set<std::string>, 2>;

Settings SettingsOf(const Sides& sides, auto add) {
  Settings settings;
  for (size_t side = 0; side < sides.size(); ++side) {
    for (const Run& run : sides[side]) add(run, settings[side]);
  }
  return settings;
}

bool Differ(const Settings& settings) {
  return settings[0].size() > 1 || settings[1].size() > 1 ||
         (settings[0] != settings[1] && !settings[0].empty() && !settings[1].empty());
}

double MeanPeriod(const Run& run) {
  return Share(run.result->total().weight(), run.result->total().samples()).value_or(1);
}

// Such as "was cut off". It is empty if few samples are missing.
std::string LackOf(const Run& run) {
  const double missing = MissingSamples(run);
  if (std::isinf(missing)) return "was cut off";
  double samples = 0;
  perfdata::Gaps gaps;
  for (const Origin& origin : run.analysis->origins()) {
    samples += static_cast<double>(origin.samples);
    gaps += origin.gaps;
  }
  if (missing <= kMostMissing * samples) return "";
  return absl::StrFormat("may lack %.0f%% of its samples, since %s",
                         100 * missing / (samples + missing),
                         gaps.throttles != 0 ? "the kernel throttled the sampling"
                         : gaps.lost != 0    ? "the kernel lost records"
                                             : "they are damaged");
}

bool HaveOneEvent(const Sides& sides) {
  return !Differ(SettingsOf(sides, [](const Run& run, auto& all) {
    all.insert(run.result->event().key + run.result->event().modes);
  }));
}

// Only counts of samples need equal ones.
bool PeriodsSuit(const Sides& sides) {
  if (sides[0].front().result->query().measure->kind != Measure::Kind::kSamples) return true;
  return std::ranges::all_of(sides, [&](const std::vector<Run>& runs) {
    return std::ranges::all_of(runs, [&](const Run& run) {
      return std::abs((MeanPeriod(run) / MeanPeriod(sides[0].front())) - 1) <= 0.05;
    });
  });
}

}  // namespace

double MissingSamples(const Run& run) {
  double missing = 0;
  for (const Origin& origin : run.analysis->origins()) {
    const perfdata::Gaps& gaps = origin.gaps;
    if (gaps.is_cut) return std::numeric_limits<double>::infinity();
    missing += static_cast<double>(gaps.lost) + static_cast<double>(gaps.damaged);
    if (gaps.throttles == 0) continue;
    const double most_per_ns = run.result->event().most_per_ns / std::max(MeanPeriod(run), 1.0);
    missing += static_cast<double>(gaps.throttled_ns) * most_per_ns;
  }
  return missing;
}

bool HaveOneUnit(const Sides& sides) { return HaveOneEvent(sides) && PeriodsSuit(sides); }

std::vector<std::string> Obstacles(const Sides& sides) {
  std::vector<std::string> obstacles;
  const auto add = [&](const auto&... cause) {
    obstacles.push_back(pmukit::internal::PlainText(
        absl::StrCat("the captures are not comparable, as ", cause...)));
  };
  const auto add_difference = [&](std::string_view what, const Settings& settings) {
    add("their ", what, " differ: ", absl::StrJoin(settings[0], " and "), " before, but ",
        absl::StrJoin(settings[1], " and "), " after");
  };
  if (!HaveOneEvent(sides)) {
    add_difference("events or filters", SettingsOf(sides, [](const Run& run, auto& all) {
                     all.insert(run.result->event().setting);
                   }));
  }
  const Settings cpus = SettingsOf(sides, [](const Run& run, auto& all) {
    for (const Origin& origin : run.analysis->origins()) {
      if (!origin.cpu.empty()) all.insert(origin.cpu);
    }
  });
  if (Differ(cpus)) add_difference("CPUs", cpus);
  if (!PeriodsSuit(sides)) {
    add("their periods differ; compare the measure 'period' in place of 'samples'");
  }
  for (const std::vector<Run>& runs : sides) {
    for (const Run& run : runs) {
      if (const std::string lack = LackOf(run); !lack.empty()) add(run.name(), " ", lack);
      if (const ClockTime* const time = run.result->clock_time();
          run.result->event().is_clock && time != nullptr && 10 * time->without_code > time->all) {
        add("over a tenth of the time of ", run.name(), " was in code that could not be read");
      }
    }
  }
  return obstacles;
}

}  // namespace pmukit::ibs::internal
