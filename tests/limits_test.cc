// Input past each stated limit is refused, with little memory and little work.

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "pmukit/tests/shell.h"

namespace pmukit {
namespace {

TEST(LimitsTest, AreEnforcedUnderAMemoryCap) {
  // `huge NAME SIZE` makes a file that starts as text and takes no room.
  constexpr char kPrelude[] = R"(mkdir -p power9 a/b; huge() { seq 1000 >$1; truncate -s $2 $1; }
    repeat() { yes "$1" | head -n $2; }
    pmukit aie ct examples/*.asm -o s.ct; ulimit -d 262144 -t 20; )";
  const std::pair<const char*, const char*> cases[] = {
      {"huge f 17M; pmukit aie check f", "limit of 16 MiB"},
      {"yes | pmukit aie check -", "limit of 16 MiB"},
      {"huge f 2M; pmukit aie plan --ini f", "limit of 1 MiB"},
      {"huge f.asm 2G; pmukit aie ct f.asm", "limit of 1024 MiB"},
      {"huge f 3G; pmukit aie report f", "limit of 2048 MiB"},
      {"repeat '{\"a\":' 1000000 >f; pmukit aie report --ct s.ct f", "nested more than 16"},
      {"printf 'jprobe:a.asm:uc0-4000000000:line1\\n{\\n}' | pmukit aie check -", "511"},
      {"huge power9/a.json 17M; pmukit ebb events --catalog power9", "limit of 16 MiB"},
      {"repeat [ 1000000 >power9/a.json; pmukit ebb events --catalog power9", "a.json:"},
      {"pmukit ebb plan --cpu power9 $(repeat cycles 4097)", "4096"},
      {"huge a/b/events 17M; pmukit cell lint a/b", "limit of 16 MiB"},
      {"mkdir -p a/c; : >a/c/events; repeat include:a/c 300 >a/b/events; pmukit cell lint a/b",
       "256 files"},
      {"pmukit cell plan $(seq -f 2100:%.0f 10000 14096)", "4096"},
      {"huge f 33G; pmukit cell spu-trace f", "limit of 32 GiB"},
      {"huge f 2G; pmukit ibs report examples/*-join.data --kallsyms f", "limit of 1024 MiB"},
  };
  for (const auto& [command, cause] : cases) {
    const Outcome outcome = Shell(absl::StrCat(kPrelude, command, "; exit ${PIPESTATUS[-1]}"));
    EXPECT_EQ(outcome.status, 1) << command;
    EXPECT_THAT(outcome.err, testing::HasSubstr(cause)) << command;
  }
  Out("rm -f f f.asm");
}

}  // namespace
}  // namespace pmukit
