#include "pmukit/ibs/profile/measure.h"

#include <algorithm>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "pmukit/common/text/names.h"
#include "pmukit/common/text/quote.h"

namespace pmukit::ibs {
namespace {

using enum Measure::Kind;

struct Catalog {
  explicit Catalog(View view) {
    Add("samples", kSamples, 0);
    Add("period", kPeriod, 0);
    for (const Latency latency : LatenciesOf(view)) {
      if (latency == LatenciesOf(view).front()) {
        Add("latency", kLatency, latency);
        Add("mean", kMeanLatency, latency);
      }
      Add(NameOf(latency), kLatency, latency);
      Add(absl::StrCat(NameOf(latency), "_mean"), kMeanLatency, latency);
    }
    view == View::kMemory ? AddMemory() : AddFlags(view);
  }

  void AddMemory() {
    Add("loads", kFlag, Flag::kLoad);
    Add("stores", kFlag, Flag::kStore);
    Add("misses", kFlag, Flag::kDcMiss);
    Add("miss_rate", kRate, Flag::kDcMiss);
    Add("store_misses", kStoreMiss, 0);
    Add("load_misses", kLoadMiss, 0);
    for (size_t i = 0; i < kLevelCount; ++i) Add(NameOf(static_cast<Level>(i)), kLevel, i);
  }

  void AddFlags(View view) {
    for (const Flag flag : FlagsOf(view)) {
      Add(NameOf(flag), kFlag, flag);
      Add(absl::StrCat(NameOf(flag), "_rate"), kRate, flag);
    }
  }

  void Add(std::string_view name, Measure::Kind kind, auto index) {
    names.emplace_back(name);
    measures.push_back({kind, static_cast<uint8_t>(index)});
  }

  std::vector<std::string> names;
  std::vector<Measure> measures;
};

}  // namespace

absl::StatusOr<Measure> ParseMeasure(View view, std::string_view name) {
  const Catalog catalog(view);
  for (size_t i = 0; i < catalog.names.size(); ++i) {
    if (pmukit::internal::SameName(name, catalog.names[i])) return catalog.measures[i];
  }
  return absl::NotFoundError(absl::StrCat("the ", NameOf(view), " view has no measure ",
                                          pmukit::internal::Quoted(name), "; it has ",
                                          absl::StrJoin(catalog.names, ", ")));
}

std::string NameOf(View view, Measure measure) {
  const Catalog catalog(view);
  const size_t index = std::ranges::find(catalog.measures, measure) - catalog.measures.begin();
  return index < catalog.names.size() ? catalog.names[index] : "unknown";
}

bool internal::IsKnownToClock(Measure measure) {
  return measure.kind <= kPeriod ||
         (measure.kind == kFlag && static_cast<Flag>(measure.index) <= Flag::kStore);
}

Measure internal::OwnMeasureOf(View view) {
  if (view == View::kSamples) return {kPeriod};
  return RanksByFlag(view) ? Measure{kFlag, static_cast<uint8_t>(FlagsOf(view).front())}
                           : Measure{kLatency, static_cast<uint8_t>(LatenciesOf(view).front())};
}

}  // namespace pmukit::ibs
