#include "pmukit/ebb/runtime/profiler.h"

#include "pmukit/common/base/status_macros.h"

namespace pmukit::ebb {
namespace {

void Record(Overflow overflow, void* buffer) {
  static_cast<internal::SampleBuffer*>(buffer)->Push(SampledAddress(overflow));
}

}  // namespace

absl::StatusOr<Profiler> Profiler::Start(Event event, Period period, size_t capacity) {
  auto buffer = std::make_unique<internal::SampleBuffer>(capacity);
  const Counter counter = {event, period};
  PMUKIT_ASSIGN_OR_RETURN(Sampler sampler, Sampler::Open({&counter, 1}));
  PMUKIT_RETURN_IF_ERROR(sampler.Start({Record, buffer.get()}));
  return Profiler(std::move(buffer), std::move(sampler));
}

}  // namespace pmukit::ebb
