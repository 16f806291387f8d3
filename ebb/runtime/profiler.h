#ifndef PMUKIT_EBB_RUNTIME_PROFILER_H_
#define PMUKIT_EBB_RUNTIME_PROFILER_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "pmukit/ebb/event.h"
#include "pmukit/ebb/period.h"
#include "pmukit/ebb/runtime/sample_buffer.h"
#include "pmukit/ebb/runtime/sampler.h"

namespace pmukit::ebb {

// Records where the calling thread is at each overflow. It is bound to that thread as a Sampler is.
class Profiler {
 public:
  // It keeps up to `capacity` addresses that have not been taken.
  static absl::StatusOr<Profiler> Start(Event event, Period period, size_t capacity = 1 << 16);

  Profiler(Profiler&&) = default;
  Profiler& operator=(Profiler&&) = delete;

  // To pause, resume or stop.
  Sampler& sampler() { return sampler_; }

  // The addresses since the last call, oldest first. Any one thread at a time may call it.
  std::vector<uint64_t> TakeAddresses() { return buffer_->Take(); }

  // Samples that found the buffer full.
  uint64_t dropped() const { return buffer_->dropped(); }

 private:
  Profiler(std::unique_ptr<internal::SampleBuffer> buffer, Sampler sampler)
      : buffer_(std::move(buffer)), sampler_(std::move(sampler)) {}

  std::unique_ptr<internal::SampleBuffer> buffer_;  // It must outlive the sampler.
  Sampler sampler_;
};

}  // namespace pmukit::ebb

#endif  // PMUKIT_EBB_RUNTIME_PROFILER_H_
