#include "pmukit/common/base/pipeline.h"

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <new>
#include <system_error>
#include <thread>
#include <vector>

namespace pmukit::internal {
namespace {

// An exception that left a worker would end the process.
template <typename Step>
auto Guarded(const Step& step, size_t worker) -> decltype(step(worker)) {
  try {
    return step(worker);
  } catch (const std::bad_alloc&) {
    return absl::ResourceExhaustedError("out of memory");
  }
}

class Pipeline {
 public:
  explicit Pipeline(const PipelineSteps& steps) : steps_(steps) {}

  void RunWorker(size_t worker) {
    while (true) {
      std::unique_lock taking(take_mutex_);
      if (finished_) return;
      const absl::StatusOr<bool> taken = Guarded(steps_.take, worker);
      const bool has_task = taken.value_or(false);
      if (!has_task) finished_ = true;
      const uint64_t turn = turns_given_++;
      taking.unlock();

      if (has_task) steps_.work(worker);

      std::unique_lock emitting(emit_mutex_);
      turn_changed_.wait(emitting, [&] { return current_turn_ == turn; });
      if (status_.ok()) status_ = has_task ? Guarded(steps_.emit, worker) : taken.status();
      if (!status_.ok()) finished_ = true;
      ++current_turn_;
      emitting.unlock();
      turn_changed_.notify_all();
    }
  }

  const absl::Status& status() const { return status_; }

 private:
  const PipelineSteps& steps_;
  std::atomic<bool> finished_ = false;

  std::mutex take_mutex_;
  uint64_t turns_given_ = 0;

  std::mutex emit_mutex_;
  std::condition_variable turn_changed_;
  uint64_t current_turn_ = 0;
  absl::Status status_;
};

}  // namespace

absl::Status RunPipeline(size_t workers, const PipelineSteps& steps) {
  Pipeline pipeline(steps);
  std::vector<std::thread> threads;
  for (size_t worker = 1; worker < workers; ++worker) {
    try {
      threads.emplace_back(&Pipeline::RunWorker, &pipeline, worker);
    } catch (const std::system_error&) {
      break;  // Out of threads; fewer workers give the same result.
    }
  }
  pipeline.RunWorker(0);
  for (std::thread& thread : threads) thread.join();
  return pipeline.status();
}

}  // namespace pmukit::internal
