#include "pmukit/common/base/spare_threads.h"

#include <atomic>
#include <barrier>
#include <new>
#include <thread>

#include "gtest/gtest.h"

namespace pmukit::internal {
namespace {

TEST(SpareThreadsTest, LendsAllItsThreadsButNoneTwice) {
  SpareThreads threads;
  threads.SetJobs(3);
  for (int round = 0; round < 2; ++round) {
    std::barrier all(3);
    std::atomic<int> inner_tasks = 0;
    threads.Run(3, [&](size_t) {
      all.arrive_and_wait();
      threads.Run(4, [&, outer = std::this_thread::get_id()](size_t) {
        EXPECT_EQ(std::this_thread::get_id(), outer);
        ++inner_tasks;
      });
    });
    EXPECT_EQ(inner_tasks, 12);
  }
}

TEST(SpareThreadsTest, PassesOnALackOfMemory) {
  SpareThreads threads;
  threads.SetJobs(2);
  EXPECT_THROW(threads.Run(2, [](size_t) { throw std::bad_alloc(); }), std::bad_alloc);
}

}  // namespace
}  // namespace pmukit::internal
