// From synthetic samples of a real program to advice.

#include "pmukit/ibs/layout/layout.h"

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "pmukit/common/base/test_status.h"
#include "pmukit/ibs/testing/built_program.h"

namespace pmukit::ibs::test {
namespace {

TEST(LayoutTest, OnlyThreadsOfOneCaptureCanShareALine) {
  const BuiltProgram program(
      "struct Pair { long a, b; }; void SetA(Pair* p) { p->a = 1; } void SetB(Pair* p) { p->b = 1; "
      "}");
  const auto advises_padding = [&](bool in_one_capture) {
    std::vector<CaptureWriter> writers(in_one_capture ? 1 : 2, program.NewCapture());
    program.Add(writers.front(), {.function = "SetA", .address = 0x7000, .is_store = true}, 100);
    program.Add(writers.back(),
                {.function = "SetB", .address = 0x7008, .is_store = true, .moment = {.cpu = 1}},
                100);
    Analysis analysis({&kLayoutQuery, 1}, {.symbols = program.symbols()});
    for (const CaptureWriter& writer : writers) {
      Capture capture = Open(writer);
      Must(analysis.Add(capture));
    }
    return std::ranges::count(Must(RankLayouts(analysis)).at(0).advice, LayoutAdvice::Kind::kPad,
                              &LayoutAdvice::kind) != 0;
  };
  EXPECT_TRUE(advises_padding(true));
  EXPECT_FALSE(advises_padding(false));
}

TEST(LayoutTest, ProcessesContendForAnObjectInSharedMemory) {
  const BuiltProgram program(
      "struct Pair { long a, b; }; void SetA(Pair* p) { p->a = 1; } void SetB(Pair* p) { p->b = 1; "
      "}");
  for (const std::string path : {"/dev/shm/pair", "//anon"}) {
    CaptureWriter writer = program.NewCapture();
    constexpr uint32_t kChild = CaptureWriter::kPid + 1;
    const uint64_t both = kChild | uint64_t{CaptureWriter::kPid} << 32;
    writer.AddRecord(PERF_RECORD_FORK, perfdata::test::Words({both, both, 2}), {2});
    writer.AddMapping({0x7000, 0x1000, 0, path, true}, {3});
    writer.AddMapping({0x9000, 0x1000, 0, path, true}, {.time = 3, .pid = kChild});
    program.Add(writer, {.function = "SetA", .address = 0x7000, .is_store = true}, 100);
    program.Add(
        writer,
        {.function = "SetB", .address = 0x9008, .is_store = true, .moment = {.pid = kChild}}, 100);
    Analysis analysis({&kLayoutQuery, 1}, {.symbols = program.symbols()});
    Capture capture = Open(writer);
    Must(analysis.Add(capture));
    EXPECT_EQ(std::ranges::count(Must(RankLayouts(analysis)).at(0).advice, LayoutAdvice::Kind::kPad,
                                 &LayoutAdvice::kind),
              path == "//anon" ? 0 : 1);
  }
}

}  // namespace
}  // namespace pmukit::ibs::test
