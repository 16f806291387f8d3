// `ibs layout` beside pahole.

#include <string>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "pmukit/tests/shell.h"
#include "pmukit/tests/staged_run.h"

namespace pmukit::ibs::test {
namespace {

TEST(IbsLayoutPeersTest, TheSystemsStructsAreAsPaholeShowsThem) {
  std::string source = "long Peek(long* at) { return *at; }\n";
  for (const char* header : {"elf.h", "linux/perf_event.h", "netinet/ip.h", "netinet/tcp.h",
                             "signal.h", "sys/epoll.h", "sys/stat.h", "zlib.h"}) {
    absl::StrAppend(&source, "#include <", header, ">\n");
  }
  for (const char* compiler : {"gcc", "clang-19"}) {
    StagedRun run(source, {"Peek"},
                  absl::StrCat(compiler, " -x c -g -O2 -fno-eliminate-unused-debug-types"));
    run.Add({.ip = run["Peek"], .address = 8});
    run.Save();
    EXPECT_THAT(Out("$root/tests/compare_with_pahole.py program perf.data"),
                testing::MatchesRegex("[0-9]{2,} equal, 0 different, 0 not found\n"))
        << compiler;
  }
}

}  // namespace
}  // namespace pmukit::ibs::test
