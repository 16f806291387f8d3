#include "pmukit/common/base/pipeline.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <exception>
#include <mutex>
#include <new>
#include <thread>
#include <vector>

#include "pmukit/common/base/status_macros.h"

namespace pmukit::internal {
namespace {

// A task is taken in less time than a sleeping thread needs to wake.
std::unique_lock<std::mutex> LockSoon(std::mutex& mutex) {
  const auto end = std::chrono::steady_clock::now() + std::chrono::microseconds(200);
  std::unique_lock lock(mutex, std::defer_lock);
  while (!lock.try_lock() && std::chrono::steady_clock::now() < end) std::this_thread::yield();
  if (!lock) lock.lock();
  return lock;
}

class Pipeline {
 public:
  explicit Pipeline(const PipelineSteps& steps) : steps_(steps) {}

  void RunWorker(size_t worker) {
    while (true) {
      std::unique_lock taking = LockSoon(take_mutex_);
      if (finished_) return;
      bool has_task = false;
      absl::Status status = CatchOutOfMemory([&] {
        PMUKIT_ASSIGN_OR_RETURN(has_task, steps_.take(worker));
        return absl::OkStatus();
      });
      if (!has_task) finished_ = true;
      const uint64_t turn = turns_given_++;
      taking.unlock();

      if (has_task) status = CatchOutOfMemory([&] { return steps_.work(worker); });

      std::unique_lock emitting(emit_mutex_);
      if (steps_.emit) turn_changed_.wait(emitting, [&] { return current_turn_ == turn; });
      status_.Update(status);
      if (status_.ok() && has_task && steps_.emit) {
        status_ = CatchOutOfMemory([&] { return (*steps_.emit)(worker); });
      }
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

absl::Status CatchOutOfMemory(absl::FunctionRef<absl::Status()> work) {
  // Made while there is still memory.
  static const absl::Status& kFailure =
      *new absl::Status(absl::StatusCode::kResourceExhausted, "out of memory");
  try {
    return work();
  } catch (const std::bad_alloc&) {
    return kFailure;
  }
}

absl::Status RunPipeline(size_t workers, const PipelineSteps& steps) {
  Pipeline pipeline(steps);
  std::vector<std::thread> threads;
  for (size_t worker = 1; worker < workers; ++worker) {
    try {
      threads.emplace_back(&Pipeline::RunWorker, &pipeline, worker);
    } catch (const std::exception&) {
      break;  // Out of threads or memory; fewer workers give the same result.
    }
  }
  pipeline.RunWorker(0);
  for (std::thread& thread : threads) thread.join();
  return pipeline.status();
}

absl::Status RunInParallel(size_t workers, size_t count, absl::FunctionRef<void(size_t)> work) {
  std::vector<size_t> tasks(std::max<size_t>(std::min(workers, count), 1));
  size_t next = 0;
  return RunPipeline(tasks.size(), {.take = [&](size_t worker) -> absl::StatusOr<bool> {
                                      return (tasks[worker] = next++) < count;
                                    },
                                    .work =
                                        [&](size_t worker) {
                                          work(tasks[worker]);
                                          return absl::OkStatus();
                                        }});
}

}  // namespace pmukit::internal
