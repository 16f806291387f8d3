#ifndef PMUKIT_EBB_RUNTIME_SAMPLE_BUFFER_H_
#define PMUKIT_EBB_RUNTIME_SAMPLE_BUFFER_H_

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace pmukit::ebb::internal {

// A lock-free ring for one writer, which may interrupt the reader, and one reader.
class SampleBuffer {
 public:
  explicit SampleBuffer(size_t capacity) : slots_(capacity) {}

  void Push(uint64_t sample) {
    const uint64_t written = written_.load(std::memory_order_relaxed);
    if (written - taken_.load(std::memory_order_acquire) == slots_.size()) {
      dropped_.store(dropped() + 1, std::memory_order_relaxed);
      return;
    }
    slots_[written % slots_.size()] = sample;
    written_.store(written + 1, std::memory_order_release);
  }

  // Oldest first.
  std::vector<uint64_t> Take() {
    const uint64_t written = written_.load(std::memory_order_acquire);
    std::vector<uint64_t> samples;
    for (uint64_t i = taken_.load(std::memory_order_relaxed); i < written; ++i) {
      samples.push_back(slots_[i % slots_.size()]);
    }
    taken_.store(written, std::memory_order_release);
    return samples;
  }

  uint64_t dropped() const { return dropped_.load(std::memory_order_relaxed); }

 private:
  std::vector<uint64_t> slots_;
  std::atomic<uint64_t> written_ = 0;
  std::atomic<uint64_t> taken_ = 0;
  std::atomic<uint64_t> dropped_ = 0;
};

}  // namespace pmukit::ebb::internal

#endif  // PMUKIT_EBB_RUNTIME_SAMPLE_BUFFER_H_
