// `ibs record --heap` with the real perf, on page faults. The program itself and DHAT are the
// judges.

#include <csignal>
#include <cstdint>
#include <map>
#include <sstream>
#include <string>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "pmukit/tests/shell.h"
#include "re2/re2.h"

namespace pmukit {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using ByLine = std::map<int, uint64_t>;

const std::string kRecord =
    "pmukit ibs record --heap --software-clock -m 8M "
    "--perf-option='--no-bpf-event -e page-faults/period=1/' ";
const std::string kFaults = " --event page-faults --symbol '^Touch' ";

void Build(const std::string& options = "-O2") {
  Out("g++ -std=c++20 -w -g -pthread $root/tests/test_heap_program.cc -o program " + options);
}

// 0 if it is no line of the program.
int LineIn(const json& text) {
  int line = 0;
  RE2::PartialMatch(text.dump(), R"(test_heap_program\.cc:(\d+))", &line);
  return line;
}

// What the program says that it touched.
ByLine Record(const std::string& command, int status = 0, const std::string& before = "") {
  const Outcome outcome = Shell(absl::StrCat(before, kRecord, command, "; exit $?"));
  EXPECT_EQ(outcome.status, status) << outcome.err;
  ByLine faults;
  std::istringstream lines(outcome.out);
  for (int line = 0, pages = 0; lines >> line >> pages;) faults[line] += pages;
  EXPECT_FALSE(faults.empty());
  return faults;
}

ByLine Reported(const std::string& arguments = "perf.data", const char* key = "samples") {
  const Outcome outcome =
      Shell("pmukit ibs report --view samples --by allocation --top 0 --format json" + kFaults +
            arguments);
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  const json report = json::parse(outcome.out);
  ByLine found;
  for (const json& group : report["groups"]) found[LineIn(group["allocation"])] = group[key];
  return found;
}

TEST(IbsHeapPeersTest, EveryFaultGoesToItsAllocation) {
  for (const char* options : {"-O2", "-O0", "-O2 -static-libstdc++ -no-pie"}) {
    Build(options);
    const ByLine faults = Record("-- ./program families mappings fork close threads");
    EXPECT_EQ(Reported(), faults) << options;
    EXPECT_EQ(Reported("perf.data --jobs 1"), faults) << options;
  }
}

TEST(IbsHeapPeersTest, SeesThroughAPreloadedJemalloc) {
  Build();
  const std::string preload = "LD_PRELOAD=libjemalloc.so.2 ";
  ASSERT_EQ(Out(preload + "./program"), "");
  for (const bool is_inside : {false, true}) {
    const ByLine faults =
        Record(absl::StrCat("-- ", is_inside ? "env " + preload : "", "./program families threads"),
               0, is_inside ? "" : preload);
    EXPECT_EQ(Reported(), faults);
    const ByLine objects = Reported("perf.data", "objects");
    Record("-- ./program families threads");
    EXPECT_EQ(Reported("perf.data", "objects"), objects);
  }
}

TEST(IbsHeapPeersTest, TotalsAgreeWithDhat) {
  Build();
  const json dhat = json::parse(
      Out("valgrind -q --tool=dhat --dhat-out-file=dhat ./program threads >/dev/null; cat dhat"));
  std::map<std::string, ByLine> totals;
  for (const json& point : dhat["pps"]) {
    const int line = LineIn(dhat["ftbl"][point["fs"][1].get<size_t>()]);
    if (line == 0 || point["wb"] == 0) continue;
    for (const char* key : {"tbk", "tb", "wb"}) totals[key][line] += point[key].get<uint64_t>();
  }
  ASSERT_EQ(totals["tb"].size(), 3);
  Record("-- ./program threads");
  EXPECT_EQ(Reported("perf.data", "objects"), totals["tbk"]);
  EXPECT_EQ(Reported("perf.data", "allocated_bytes"), totals["tb"]);
  EXPECT_EQ(Reported(), totals["wb"]);
}

TEST(IbsHeapPeersTest, TheFilterAndTheExportsAgreeWithTheReport) {
  Build();
  const ByLine faults = Record("-- ./program families");
  const auto [line, pages] = *faults.begin();
  const std::string filter = absl::StrCat(" --allocation 'program.cc:", line, "$'");
  EXPECT_EQ(Reported("perf.data" + filter), (ByLine{{line, pages}}));
  const std::string command = "pmukit ibs export perf.data --data 2>/dev/null" + kFaults;
  ByLine exported;
  std::istringstream rows(Out(command + "--format jsonl"));
  for (std::string row; std::getline(rows, row);)
    ++exported[LineIn(json::parse(row)["allocation"])];
  EXPECT_EQ(exported, faults);
  EXPECT_EQ(Out(absl::StrCat(command, filter, " | grep -c 'program.cc:", line, ",'")),
            absl::StrCat(pages, "\n"));
}

TEST(IbsHeapPeersTest, AKilledProgramLosesNothingAndACutLogGivesNoWrongAnswer) {
  Build();
  const ByLine faults = Record("-- ./program families threads kill", 128 + SIGKILL);
  EXPECT_EQ(Reported(), faults);
  Out("truncate -s $(($(stat -c %s perf.data.heap) / 2)) perf.data.heap");
  ByLine cut = Reported();
  EXPECT_GT(cut[0], 0);
  EXPECT_EQ(cut.size(), faults.size() + 1);
  for (const auto& [line, pages] : faults) EXPECT_LE(cut[line], pages);
  EXPECT_THAT(Shell("pmukit ibs report perf.data --by allocation").err, HasSubstr("is cut short"));
}

TEST(IbsHeapPeersTest, AProgramThatMayNotWriteItsLogRunsOn) {
  Build();
  const ByLine faults = Record("-- bash -c '(ulimit -f 128; exec ./program threads) | cat'");
  for (const auto& [line, pages] : Reported()) EXPECT_TRUE(line == 0 || pages < faults.at(line));
  EXPECT_THAT(Shell("pmukit ibs report perf.data --by allocation").err, HasSubstr("is cut short"));
}

TEST(IbsHeapPeersTest, TheLogMovesWithItsCaptureAndIsRefusedBesideAnother) {
  Build();
  const ByLine first = Record("-o a -- ./program families");
  const ByLine second = Record("-o a -- ./program mappings", 0, "SUDO_UID=65534 ");
  EXPECT_EQ(Out("stat -c %u a.heap"), Out("stat -c %u a"));
  EXPECT_EQ(Reported("a.old"), first);
  EXPECT_EQ(Shell("pmukit ibs info a -o a.heap").status, 2);
  Out("mkdir moved; mv a moved/b; ln -s moved/b link");
  EXPECT_THAT(Shell("pmukit ibs report moved/b --by allocation").err, HasSubstr("--heap"));
  EXPECT_THAT(Shell("pmukit ibs export moved/b --data").err, HasSubstr("log is not beside it"));
  Out("mv a.heap moved/b.heap");
  EXPECT_EQ(Reported("link"), second);
  const Outcome other = Shell("cp a.old.heap moved/b.heap; pmukit ibs report link --by allocation");
  EXPECT_EQ(other.status, 1);
  EXPECT_THAT(other.err, HasSubstr("of another recording"));
  const ByLine third = Record("--threads -o folder/ -- ./program families");
  EXPECT_EQ(Reported("folder/"), third);
}

TEST(IbsHeapPeersTest, AnEarlierLogDoesNotStopTheReportsOfPerfsOwnCapture) {
  Build();
  Record("-o again -- ./program families");
  Out("perf record -q --no-bpf-event -e cpu-clock -d --sample-cpu --user-regs -o again "
      "sh -c 'for i in $(seq 50000); do :; done'");
  for (const std::string verb : {"advise", "report --html page.html", "export --data"}) {
    const Outcome outcome = Shell("pmukit ibs " + verb + " again");
    EXPECT_EQ(outcome.status, 0) << verb;
    EXPECT_THAT(outcome.err, HasSubstr("again.heap is left from another recording")) << verb;
  }
}

TEST(IbsHeapPeersTest, FindsItsLibraryInAFolderOfAnyName) {
  Build("-O2 -o a=b");
  const ByLine faults =
      Record("-- ./a=b fork", 0, R"(p="$PWD/my tools:1"; mkdir -p "$p"/{bin,lib/pmukit}
    cp $root/tools/pmukit "$p/bin"; cp $root/tools/libpmukit-heap.so "$p/lib/pmukit"; "$p"/bin/)");
  EXPECT_EQ(Reported(), faults);
}

TEST(IbsHeapPeersTest, SaysThatAStaticProgramCannotBeSeen) {
  Build("-O2 -static");
  EXPECT_THAT(Shell(kRecord + "-- ./program families").err, HasSubstr("a static or set-uid"));
  EXPECT_THAT(Reported(), testing::ElementsAre(testing::Key(0)));
}

TEST(IbsHeapPeersTest, ProgramsBehaveAsTheyDid) {
  Out(R"sh(cat >plugin.cc <<'END'
#include <new>
#include <string>
extern "C" int Run() {
  try { char* volatile huge = new char[1UL << 60]; } catch (const std::bad_alloc&) { return std::string(99, 'a').size(); }
  return 0;
}
END
cat >host.c <<'END'
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
int main(void) {
  errno = 42;
  for (int i = 0; i < 100000; ++i) free(malloc(8));
  printf("%d ", errno);
  printf("%d ", open("/dev/null", O_RDONLY));
  for (int i = 0; i < 2; ++i) {
    void* plugin = dlopen("./plugin.so", RTLD_NOW);
    printf("%d %d ", ((int (*)(void))dlsym(plugin, "Run"))(), dlerror() == NULL);
    dlclose(plugin);
  }
  dlopen("none", RTLD_NOW);
  free(valloc(1));
  printf("%d", dlerror() != NULL);
  return 7;
}
END
    g++ -w -shared -fPIC plugin.cc -o plugin.so; gcc host.c -o host)sh");
  const Outcome outcome = Shell(kRecord + "-- ./host");
  EXPECT_EQ(outcome.status, 7);
  EXPECT_EQ(outcome.out, Shell("./host").out);
  EXPECT_THAT(outcome.out, testing::MatchesRegex("42 [0-9]+ 99 1 99 1 1"));
  Build("-O1 -fsanitize=address");
  EXPECT_EQ(Shell("ASAN_OPTIONS=detect_leaks=0 " + kRecord + "-- ./program threads").status, 0);
}

TEST(IbsHeapPeersTest, RefusesWhatItCannotPreload) {
  for (const char* arguments : {"--pid 1", "-a", "--pmu fetch -- true"})
    EXPECT_EQ(Shell(absl::StrCat("pmukit ibs record --heap ", arguments)).status, 2) << arguments;
}

}  // namespace
}  // namespace pmukit
