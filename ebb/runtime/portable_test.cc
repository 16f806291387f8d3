// What needs no POWER. The rest is in guest_test.cc.

#include <thread>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "pmukit/ebb/runtime/layout.h"
#include "pmukit/ebb/runtime/probe.h"
#include "pmukit/ebb/runtime/profiler.h"

namespace pmukit::ebb {
namespace {

using testing::ElementsAre;

#if !PMUKIT_EBB_HARDWARE
TEST(RuntimeTest, IsUnsupportedElsewhere) {
  const absl::Status status = Profiler::Start({0x1e}, Period::Longest()).status();
  EXPECT_EQ(status.code(), absl::StatusCode::kUnimplemented);
  EXPECT_THAT(status.message(), testing::HasSubstr("unsupported"));
  EXPECT_EQ(Probe().status(), status);
}
#endif

TEST(RuntimeTest, TakesSiarOnlyWhereValid) {
  EXPECT_EQ(internal::ChooseAddress(Sier(1 << 22), 0x100, 0x200), 0x100);
  EXPECT_EQ(internal::ChooseAddress(Sier(1 << 21), 0x100, 0x200), 0x200);
}

TEST(SampleBufferTest, CountsWhatItDrops) {
  internal::SampleBuffer buffer(3);
  for (uint64_t sample = 1; sample <= 5; ++sample) buffer.Push(sample);
  EXPECT_THAT(buffer.Take(), ElementsAre(1, 2, 3));
  buffer.Push(6);
  EXPECT_THAT(buffer.Take(), ElementsAre(6));
  EXPECT_EQ(buffer.dropped(), 2);
}

TEST(SampleBufferTest, KeepsOrderAcrossThreads) {
  constexpr uint64_t kSamples = 200'000;
  internal::SampleBuffer buffer(100);
  const std::jthread writer([&] {
    for (uint64_t sample = 1; sample <= kSamples; ++sample) buffer.Push(sample);
  });
  for (uint64_t taken = 0, last = 0; taken + buffer.dropped() < kSamples;) {
    for (const uint64_t sample : buffer.Take()) {
      ASSERT_GT(sample, std::exchange(last, sample));
      ++taken;
    }
  }
}

}  // namespace
}  // namespace pmukit::ebb
