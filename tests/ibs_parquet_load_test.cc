// What the Parquet export costs in bytes and in memory.

#include <string>

#include "absl/strings/str_cat.h"
#include "gtest/gtest.h"
#include "pmukit/tests/shell.h"

namespace pmukit {
namespace {

int64_t NumberFrom(const std::string& script) { return std::stoll(Out(script + " 2>/dev/null")); }

TEST(ParquetLoadTest, TheFileIsAtMostAFifthOfTheCsv) {
  Out("make_capture 200000 >plain; make_capture 200000 program >program");
  for (const char* const capture : {"plain", "program", "examples/synthetic-join.data"}) {
    const auto bytes_as = [&](const char* format) {
      return NumberFrom(
          absl::StrCat("(pmukit ibs export ", capture, " --format ", format, " | wc -c)"));
    };
    EXPECT_LE(5 * bytes_as("parquet"), bytes_as("csv")) << capture;
  }
}

TEST(ParquetLoadTest, MemoryDoesNotGrowWithTheSamples) {
  const auto peak_kib = [](int samples) {
    return NumberFrom(
        absl::StrCat("make_capture ", samples, " program >a; $root/tests/peak_memory ",
                     "pmukit ibs export a --format parquet --call-chain -j2 -o /dev/null"));
  };
  const int64_t small = peak_kib(500'000);
  // Keeping as little as 4 bytes of each added sample would take more.
  EXPECT_LT(peak_kib(2'500'000), small + (6 << 10));
  EXPECT_LT(small, 100 << 10);
  Out("rm a");
}

TEST(ParquetLoadTest, AnyCapOnMemoryGivesTheSameFileOrNone) {
  EXPECT_EQ(Out(R"sh(make_capture 140000 >a; mkdir out
    export=(pmukit ibs export a --format parquet -j2 -o)
    "${export[@]}" whole
    for ((cap = 8192; cap < 500000; cap += cap / 8)); do
      (ulimit -c 0 -d $cap; exec "${export[@]}" out/result) 2>err; status=$?
      if ((status == 0)); then cmp whole out/result && ((cap > 8192)) && echo same; exit; fi
      ((status == 1)) && grep -q 'out of memory' err || echo "$cap: $status: $(cat err)"
      ls -A out
    done)sh"),
            "same\n");
}

}  // namespace
}  // namespace pmukit
