#include "pmukit/ibs/heap/log_reader.h"

#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "pmukit/ibs/heap/test_log.h"

namespace pmukit::ibs::internal::heap {
namespace {

using test::LogBytes;
using test::OffsetOfBlock;
using testing::ElementsAre;

// The events, and then any error.
std::vector<std::string> Read(const std::string& bytes) {
  const absl::StatusOr<LogReader> log = LogReader::Open(Input::FromBytes("log", bytes));
  if (!log.ok()) return {std::string(log.status().message())};
  std::vector<std::string> lines;
  const absl::Status status = log->ForEachEvent(log->streams(), [&](const Event& event) {
    constexpr const char* kNames[] = {"stack", "allocate", "free", "map", "unmap"};
    std::string& line = lines.emplace_back(absl::StrCat(event.time, " "));
    line += event.is_cut ? "cut" : kNames[static_cast<int>(event.kind)];
    if (event.is_cut) return;
    if (event.kind == EventKind::kStack) *event.stack_number = event.stack.back();
    if (event.kind != EventKind::kStack)
      absl::StrAppend(&line, " ", event.address, "+", event.size);
    if (event.kind == EventKind::kAllocate)
      absl::StrAppend(&line, " by ", *event.stack_number, " from ", event.started);
  });
  if (!status.ok()) lines.emplace_back(status.message());
  return lines;
}

// The first stream has filled its buffer once. Its stack is in slot 3.
std::string TwoStreams() {
  return LogBytes({{.events = {25, 40, 200, 8, 0}, .earlier_copies = 1, .next = OffsetOfBlock(2)},
                   {.events = {2, 30, 2000, 4, 20, 1, 4096}, .mapped_at = 30},
                   {.events = {24, 20, 2, 555, 777, 25, 0, 2000, 300, 5}, .is_copy = true}});
}

TEST(LogReaderTest, MergesTheStreamsOfVersionOneByTime) {
  EXPECT_THAT(Read(TwoStreams()),
              ElementsAre("20 stack", "20 allocate 1000+300 by 777 from 15", "30 free 1000+0",
                          "40 allocate 100+8 by 777 from 40", "50 unmap 999+4096"));
}

TEST(LogReaderTest, AStreamEndsAtACutEvenIfItsBufferHoldsLaterEvents) {
  EXPECT_THAT(Read(TwoStreams().substr(0, OffsetOfBlock(2) + 48 + 9)),
              ElementsAre("20 stack", "20 cut", "30 free 1000+0", "50 unmap 999+4096"));
  EXPECT_THAT(Read(TwoStreams().substr(0, OffsetOfBlock(1))), ElementsAre("10 cut"));
  EXPECT_THAT(Read(""), ElementsAre());
}

TEST(LogReaderTest, NamesThePlaceOfWhatItRefuses) {
  const auto with = [](size_t offset, char byte) {
    return Read(TwoStreams().replace(offset, 1, 1, byte)).back();
  };
  EXPECT_EQ(with(0, 'x'), "log: byte offset 0: this is no heap log");
  EXPECT_EQ(with(8, 2),
            "log: byte offset 8: this heap log has version 2, and this pmukit reads version 1");
  EXPECT_EQ(with(4096, 3), "log: byte offset 4096: a block is of no known kind");
  EXPECT_EQ(with(4096 + 48, 7), "log: byte offset 4144: an event is damaged");
  EXPECT_EQ(with(OffsetOfBlock(2) + 44, 1),
            "log: byte offset 36864: a block is damaged, or is of another stream");
}

}  // namespace
}  // namespace pmukit::ibs::internal::heap
