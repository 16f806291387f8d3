#ifndef PMUKIT_IBS_STREAM_THREAD_INDEX_H_
#define PMUKIT_IBS_STREAM_THREAD_INDEX_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "pmukit/ibs/stream/placer.h"

namespace pmukit::ibs::internal {

// Numbers the threads that one worker sees, from 0.
class ThreadIndex {
 public:
  void StartBatch(const TrackedBatch& batch) {
    by_context_.clear();
    for (const Context& context : batch.contexts) {
      const auto [entry, is_new] = numbers_.try_emplace(KeyOf(context.thread), threads_.size());
      if (is_new) threads_.push_back(context.thread);
      by_context_.push_back(entry->second);
    }
  }

  uint32_t NumberOf(const PlacedSample& sample) const { return by_context_[sample.context]; }
  const Thread& operator[](uint32_t number) const { return threads_[number]; }
  size_t size() const { return threads_.size(); }

 private:
  absl::flat_hash_map<decltype(KeyOf(Thread())), uint32_t> numbers_;
  std::vector<Thread> threads_;
  std::vector<uint32_t> by_context_;
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_STREAM_THREAD_INDEX_H_
