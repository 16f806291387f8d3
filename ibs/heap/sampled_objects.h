#ifndef PMUKIT_IBS_HEAP_SAMPLED_OBJECTS_H_
#define PMUKIT_IBS_HEAP_SAMPLED_OBJECTS_H_

#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "pmukit/ibs/capture.h"
#include "pmukit/ibs/heap/history.h"
#include "pmukit/ibs/heap/log_reader.h"
#include "pmukit/ibs/profile/data_site.h"
#include "pmukit/ibs/symbols/namer.h"

namespace pmukit::ibs::internal::heap {

// Where the objects that one capture's samples touched were allocated. Any thread may ask.
class SampledObjects {
 public:
  // Streams the log past the samples, and adds all its objects to the allocations of the namer's
  // pool. It refuses another capture's log, unless `capture` had none. That, and what the log
  // lacks, become warnings of `capture`.
  static absl::StatusOr<SampledObjects> Find(const LogReader& log, History history,
                                             Capture& capture, Namer& namer);

  // Null if it is not known.
  const Allocation* AllocationOf(const Touch& touch) const;

 private:
  explicit SampledObjects(std::vector<Touch> touches) : touches_(std::move(touches)) {}

  std::vector<Touch> touches_;  // By their keys.
};

}  // namespace pmukit::ibs::internal::heap

#endif  // PMUKIT_IBS_HEAP_SAMPLED_OBJECTS_H_
