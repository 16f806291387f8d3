#ifndef PMUKIT_IBS_EXPORT_SAMPLE_COLUMNS_H_
#define PMUKIT_IBS_EXPORT_SAMPLE_COLUMNS_H_

#include <string_view>

#include "pmukit/ibs/stream/placed_sample.h"

// What every format of rows takes from a sample in the same way.
namespace pmukit::ibs::internal {

inline std::string_view KindOf(const RawSample& raw) {
  return !raw.pmu ? "other" : raw.pmu == Pmu::kOp ? "op" : "fetch";
}

// If not, all its measured columns are null.
inline bool HasMeasures(const PlacedSample& sample) {
  const auto& layout = sample.raw->record->event->layout;
  return !sample.raw->payload.empty() ||
         (!sample.is_member() && (layout.Has(perfdata::SampleField::kDataSrc) ||
                                  layout.Has(perfdata::SampleField::kAddr)));
}

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_EXPORT_SAMPLE_COLUMNS_H_
