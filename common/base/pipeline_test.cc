#include "pmukit/common/base/pipeline.h"

#include <atomic>
#include <numeric>
#include <thread>
#include <vector>

#include "gtest/gtest.h"

namespace pmukit::internal {
namespace {

struct Outcome {
  absl::Status status;
  std::vector<int> emitted;
};

Outcome RunTasks(size_t workers, int count, int take_fails_at, int emit_fails_at) {
  Outcome outcome;
  std::vector<int> tasks(workers);
  int next = 0;
  const auto take = [&](size_t worker) -> absl::StatusOr<bool> {
    if (next == take_fails_at) return absl::DataLossError("take");
    tasks[worker] = next++;
    return tasks[worker] < count;
  };
  const auto work = [&](size_t worker) {
    if (tasks[worker] % 3 == 0) std::this_thread::yield();
    return absl::OkStatus();
  };
  const auto emit = [&](size_t worker) {
    if (tasks[worker] == emit_fails_at) return absl::DataLossError("emit");
    outcome.emitted.push_back(tasks[worker]);
    return absl::OkStatus();
  };
  outcome.status = RunPipeline(workers, {take, work, emit});
  return outcome;
}

std::vector<int> Below(size_t count) {
  std::vector<int> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

TEST(MeanwhileTest, OtherWorkersHelpTheVeryFirstTake) {
  std::atomic<int> pieces = 0;
  const auto take = [&](size_t) -> absl::StatusOr<bool> {
    while (pieces < 100) std::this_thread::yield();
    return false;
  };
  const auto work = [](size_t) { return absl::InternalError("there is no task"); };
  const auto meanwhile = [&] { return ++pieces < 100; };
  EXPECT_TRUE(RunPipeline(3, {.take = take, .work = work, .meanwhile = meanwhile}).ok());
}

class PipelineTest : public testing::TestWithParam<size_t> {};

TEST_P(PipelineTest, EmitsInTheOrderTaken) {
  const Outcome outcome = RunTasks(GetParam(), 2000, -1, -1);
  EXPECT_TRUE(outcome.status.ok());
  EXPECT_EQ(outcome.emitted, Below(2000));
}

TEST_P(PipelineTest, EmitsAllThatPrecedesAFailedTake) {
  const Outcome outcome = RunTasks(GetParam(), 2000, 700, -1);
  EXPECT_EQ(outcome.status.message(), "take");
  EXPECT_EQ(outcome.emitted, Below(700));
}

TEST_P(PipelineTest, ReportsTheEarlierOfTwoFailures) {
  const Outcome outcome = RunTasks(GetParam(), 2000, 701, 700);
  EXPECT_EQ(outcome.status.message(), "emit");
  EXPECT_EQ(outcome.emitted, Below(700));
}

INSTANTIATE_TEST_SUITE_P(Workers, PipelineTest, testing::Values(1, 2, 9));

}  // namespace
}  // namespace pmukit::internal
