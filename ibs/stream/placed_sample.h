#ifndef PMUKIT_IBS_STREAM_PLACED_SAMPLE_H_
#define PMUKIT_IBS_STREAM_PLACED_SAMPLE_H_

#include <cstdint>

#include "pmukit/ibs/stream/place_table.h"
#include "pmukit/ibs/stream/tracked_batch.h"

namespace pmukit::ibs::internal {

// A sample that passed the filter. Places are numbers in its worker's PlaceIndex.
struct PlacedSample {
  // A member of a group has its leader's record, but not what that measured.
  bool is_member() const { return event != raw->record->event->index; }

  const RawSample* raw;
  Moment moment;
  uint64_t period;
  uint32_t event;
  uint32_t context;  // In its batch.
  uint32_t place;
  uint32_t target = PlaceTable::kNone;  // Of a branch that was taken, if that was asked for.
  // Its stack, in its worker's list of frames.
  uint32_t first_frame = 0;
  uint32_t frame_count = 0;
};

inline bool IsInKernel(const perfdata::Record& record) {
  return (record.misc() & PERF_RECORD_MISC_CPUMODE_MASK) == PERF_RECORD_MISC_KERNEL;
}

inline bool IsOfGuest(const perfdata::Record& record) {
  const int mode = record.misc() & PERF_RECORD_MISC_CPUMODE_MASK;
  return mode == PERF_RECORD_MISC_GUEST_KERNEL || mode == PERF_RECORD_MISC_GUEST_USER;
}

// For guests and hypervisors.
inline constinit const Mappings kNowhere;

// Those in which a sample's own address lies.
inline const Mappings& MappingsOf(const Context& context, const perfdata::Record& record) {
  if ((record.misc() & PERF_RECORD_MISC_CPUMODE_MASK) == PERF_RECORD_MISC_USER) return context.user;
  return IsInKernel(record) ? context.kernel : kNowhere;
}

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_STREAM_PLACED_SAMPLE_H_
