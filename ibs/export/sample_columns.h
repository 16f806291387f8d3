#ifndef PMUKIT_IBS_EXPORT_SAMPLE_COLUMNS_H_
#define PMUKIT_IBS_EXPORT_SAMPLE_COLUMNS_H_

#include <optional>
#include <string_view>

#include "pmukit/ibs/analysis/facts.h"
#include "pmukit/ibs/analysis/placed_sample.h"
#include "pmukit/ibs/export/columns.h"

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

// Taken as a copy, the row's position stays in a register.
template <typename Row>
[[gnu::flatten, gnu::noinline]] Row WithMeasuredColumns(const RawSample& raw, Cpu cpu, Row row) {
  std::optional<OpSample> op =
      raw.pmu == Pmu::kOp ? OpSample::Decode(raw.payload, cpu) : std::nullopt;
  std::optional<FetchSample> fetch =
      raw.pmu == Pmu::kFetch ? FetchSample::Decode(raw.payload, cpu) : std::nullopt;
  WriteMeasuredColumns(FactsOf(raw, cpu), op ? &*op : nullptr, fetch ? &*fetch : nullptr, row);
  return row;
}

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_EXPORT_SAMPLE_COLUMNS_H_
