#include "pmukit/common/base/pipeline.h"

#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <exception>
#include <mutex>
#include <new>
#include <optional>
#include <thread>
#include <utility>
#include <vector>

#include "pmukit/common/base/status_macros.h"

namespace pmukit::internal {
namespace {

// A task is taken in less time than a sleeping thread needs to wake.
constexpr std::chrono::microseconds kLongestSpin(200);

std::optional<cpu_set_t> AllowedCores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? std::optional(cores) : std::nullopt;
}

class Pipeline {
 public:
  Pipeline(size_t workers, const PipelineSteps& steps)
      : workers_(std::max<size_t>(workers, 1)), steps_(steps), turns_(steps.emit ? workers_ : 0) {}

  // Once it has any work, a worker starts two more, so that hundreds take no longer than ten.
  void RunWorker(size_t worker) {
    std::array<std::jthread, 2> helpers;
    bool has_helpers = false;
    const auto start_helpers = [&] {
      if (std::exchange(has_helpers, true)) return;
      for (size_t i = 0; i < helpers.size(); ++i) helpers[i] = Start((2 * worker) + i + 1);
    };
    if (HelpTaking()) start_helpers();
    while (true) {
      std::unique_lock taking = LockSoon();
      if (finished_) return;
      bool has_task = false;
      absl::Status status = CatchOutOfMemory([&] {
        PMUKIT_ASSIGN_OR_RETURN(has_task, steps_.take(worker));
        return absl::OkStatus();
      });
      if (!has_task) finished_ = true;
      const uint64_t turn = turns_given_++;
      taking.unlock();

      if (has_task) start_helpers();
      if (has_task) status = CatchOutOfMemory([&] { return steps_.work(worker); });
      if (steps_.emit || !status.ok()) End(worker, turn, has_task, status);
      // Whoever needs that work will meet the lack of memory too.
      if (steps_.aside)
        CatchOutOfMemory([&] { return (*steps_.aside)(), absl::OkStatus(); }).IgnoreError();
    }
  }

  const absl::Status& status() const { return status_; }

 private:
  // Whoever needs that work will meet a lack of memory too.
  bool HelpTaking() {
    bool has_helped = false;
    CatchOutOfMemory([&] {
      has_helped = steps_.meanwhile && (*steps_.meanwhile)();
      return absl::OkStatus();
    }).IgnoreError();
    return has_helped;
  }

  std::unique_lock<std::mutex> LockSoon() {
    std::unique_lock lock(take_mutex_, std::defer_lock);
    for (auto busy = std::chrono::steady_clock::now(); !lock.try_lock();) {
      if (HelpTaking()) {
        busy = std::chrono::steady_clock::now();
      } else if (std::chrono::steady_clock::now() - busy < kLongestSpin) {
        std::this_thread::yield();
      } else if (steps_.meanwhile) {
        std::this_thread::sleep_for(kLongestSpin);
      } else {
        lock.lock();
        break;
      }
    }
    return lock;
  }

  std::jthread Start(size_t worker) {
    try {
      if (worker >= workers_) return {};
      std::jthread thread([this, worker] { RunWorker(worker); });
      MoveAway(thread);
      return thread;
    } catch (const std::exception&) {
      // Out of threads or memory; fewer workers give the same result.
    }
    return {};
  }

  // In a virtual machine, Linux takes an idle core for one that the host has stopped, and so leaves
  // a new thread waiting behind its starter for some milliseconds.
  void MoveAway(std::jthread& thread) const {
    if (!cores_) return;
    cpu_set_t others = *cores_;
    CPU_CLR(sched_getcpu(), &others);
    for (const cpu_set_t& cores : {others, *cores_}) {
      pthread_setaffinity_np(thread.native_handle(), sizeof cores, &cores);
    }
  }

  void End(size_t worker, uint64_t turn, bool has_task, const absl::Status& status) {
    std::unique_lock emitting(emit_mutex_);
    if (steps_.emit) turns_[turn % workers_].wait(emitting, [&] { return current_turn_ == turn; });
    status_.Update(status);
    if (status_.ok() && has_task && steps_.emit) {
      status_ = CatchOutOfMemory([&] { return (*steps_.emit)(worker); });
    }
    if (!status_.ok()) finished_ = true;
    ++current_turn_;
    emitting.unlock();
    if (steps_.emit) turns_[(turn + 1) % workers_].notify_one();
  }

  const size_t workers_;
  const PipelineSteps& steps_;
  const std::optional<cpu_set_t> cores_ = workers_ > 1 ? AllowedCores() : std::nullopt;
  std::atomic<bool> finished_ = false;

  std::mutex take_mutex_;
  uint64_t turns_given_ = 0;

  std::mutex emit_mutex_;
  std::vector<std::condition_variable> turns_;  // One for each task that can be in work.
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
  Pipeline pipeline(workers, steps);
  pipeline.RunWorker(0);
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
