#ifndef PMUKIT_IBS_PROFILE_MEASURE_H_
#define PMUKIT_IBS_PROFILE_MEASURE_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "pmukit/ibs/profile/views.h"

namespace pmukit::ibs {

// What groups are ranked or compared by, such as their store misses. Get one from ParseMeasure.
struct Measure {
  friend bool operator==(Measure, Measure) = default;

  enum class Kind : uint8_t {
    kSamples,
    kPeriod,
    kFlag,
    kStoreMiss,
    kLoadMiss,
    kLevel,
    kLatency,
    kRate,
    kMeanLatency
  };
  bool is_ratio() const { return kind >= Kind::kRate; }

  Kind kind = Kind::kPeriod;
  uint8_t index = 0;  // Of a Flag, Level or Latency.
};

// By a name of docs/ibs-analysis.md, such as "latency" or "miss_rate". It must be one of the
// view's.
absl::StatusOr<Measure> ParseMeasure(View view, std::string_view name);
std::string NameOf(View view, Measure measure);

namespace internal {

// What the view ranks by, unless it is told otherwise.
Measure OwnMeasureOf(View view);
// A clock tells no levels, misses or latencies.
bool IsKnownToClock(Measure measure);

}  // namespace internal
}  // namespace pmukit::ibs

#endif  // PMUKIT_IBS_PROFILE_MEASURE_H_
