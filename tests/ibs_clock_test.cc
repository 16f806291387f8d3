// Memory stalls in real recordings of a clock, whose right answers are known.

#include <map>
#include <string>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "pmukit/common/io/test_files.h"
#include "pmukit/tests/served.h"
#include "pmukit/tests/shell.h"

namespace pmukit {
namespace {

using nlohmann::json;
using testing::ContainsRegex;
using testing::Each;
using testing::HasSubstr;
using testing::Key;
using testing::Not;
using testing::StartsWith;

// `hop` misses at every step, and then reads an object that is always in the cache.
// `guess` only mispredicts, and a load follows each branch.
constexpr char kSource[] = R"(
#include <stdlib.h>
struct Cell { long next, rest[7]; };
struct Sums { long even, odd; };
enum { kCells = 1 << 21 };
__attribute__((noipa)) long hop(volatile struct Cell* cells, volatile struct Sums* sums) {
  long at = 0, sum = 0;
  for (int i = 0; i < 5000000; ++i) {
    at = cells[at].next;
    __asm__ volatile("imul $1, %0, %0" : "+r"(at));  // No processor retires it with the load.
    sum += sums->odd;
  }
  return sum;
}
__attribute__((noipa)) void guess(volatile struct Sums* sums) {
  unsigned long seed = 1;
  for (int i = 0; i < 100000000; ++i) {
    seed = seed * 6364136223846793005 + 1;
    if (seed >> 63) sums->even += 1; else sums->odd += 3;
  }
}
int main(int count, char** words) {
  struct Sums* sums = calloc(1, sizeof *sums);
  if (count > 1) return guess(sums), 0;
  struct Cell* cells = calloc(kCells, sizeof *cells);
  for (long i = 0; i < kCells; ++i) cells[i].next = (i * 1664525 + 1013904223) % kCells;
  return hop(cells, sums);
}
)";

void Record(const std::string& capture, const std::string& arguments = "") {
  WriteTestFile("app.c", kSource);
  const Outcome outcome = Shell(
      absl::StrCat("[ -f app ] || gcc -O2 -g app.c -o app; pmukit ibs record --software-clock -o ",
                   capture, " -- ./app ", arguments));
  ASSERT_EQ(outcome.status, 0) << outcome.err;
}

std::string Ibs(const std::string& arguments) {
  const Outcome outcome = Shell("pmukit ibs " + arguments);
  EXPECT_EQ(outcome.status, 0) << arguments << ": " << outcome.err;
  return outcome.out;
}

json Json(const std::string& arguments) { return json::parse(Ibs(arguments + " --format json")); }

// Each function misses only inside the C library, and through one of the two pointers.
constexpr char kRoutines[] = R"(
#include <stdlib.h>
#include <string.h>
struct Entry { long id; char key[40]; long rest[10]; } *entries;
struct Probe { long tag; char text[40]; } probe;
struct Header { long length, kind; } *packets[1 << 16];
enum { kCount = 1 << 19 };
#define EACH(call) unsigned long at = 0, sum = 0; \
  for (int i = 0; i < 1500000; ++i) { at = (at * 1664525 + 1013904223 + (sum >> 50)) % kCount; sum += call; } \
  return sum
#define OWN __attribute__((noinline)) long
volatile long forty = 40, whole = 100;
OWN first(struct Entry* all, struct Probe* p) { long n = forty; EACH(!memcmp(all[at].key, p->text, n)); }
OWN second(struct Entry* all, struct Probe* p) { EACH(!strcmp(p->text, all[at].key)); }
OWN length(struct Entry* all) { EACH(strlen(all[at].key)); }
OWN copy(struct Entry* all, struct Probe* p) { long n = forty; EACH(*(char*)memcpy(p->text, all[at].key, n)); }
OWN payload(char* to) { long n = whole; EACH(*(char*)memcpy(to, packets[at % (1 << 16)], n)); }
int main(void) {
  static char buffer[100];
  entries = memset(malloc(kCount * sizeof *entries), 1, kCount * sizeof *entries);
  for (int i = 0; i < kCount; ++i) entries[i].key[30] = 0;
  for (int i = 0; i < 1 << 16; ++i) packets[i] = (void*)&entries[8 * i];
  return !(first(entries, &probe) + second(entries, &probe) + length(entries) + copy(entries, &probe) + payload(buffer));
}
)";

TEST(IbsClockTest, AWaitInARoutineBelongsToWhatItsCallerPassed) {
  WriteTestFile("app.c", kRoutines);
  for (const std::string flags : {"", "-fno-plt", "-static -D_FORTIFY_SOURCE=2"}) {
    Out("gcc -O2 -g -fno-ipa-cp -fno-ipa-sra app.c -o app " + flags);
    Shell("pmukit ibs record --software-clock -c 100000 -o a -- ./app");
    std::map<std::string, double> waits;
    for (const json& group : Json("report a --view memory --by member,symbol --top 999")
                                 .at("groups")
                                 .get<std::vector<json>>()) {
      const std::string symbol = group["symbol"];
      if (symbol == "main" || symbol == "payload" || absl::StrContains(symbol, "memset")) continue;
      waits[absl::StrCat(group["type"].dump(), group["member"].dump())] +=
          group["samples"].get<double>();
    }
    const double right = waits[R"("Entry""key[]")"];
    EXPECT_GT(right, 200) << flags;
    EXPECT_LT(waits[R"("Probe""text[]")"], right / 10) << flags;
    // What is copied with a header is no header.
    EXPECT_THAT(waits, Each(Key(Not(HasSubstr("Header"))))) << flags;
    EXPECT_GT(waits["nullnull"], 0) << flags;
    const json finding = Json("advise a").at("findings").at(0);
    EXPECT_EQ(finding["pattern"], "indirect") << flags;
    EXPECT_EQ(finding["type"], "Entry") << flags;
    EXPECT_THAT(finding["line"].get<std::string>(), ContainsRegex("app.c:1[3-6]$")) << flags;
    EXPECT_THAT(finding["evidence"].get<std::string>(), HasSubstr("inside its call of")) << flags;
  }
  EXPECT_THAT(Shell("pmukit ibs report a --callers").err, HasSubstr("no call chains"));
}

TEST(IbsClockTest, EveryCommandFindsTheMemberThatWaits) {
  Record("hop.data");
  const json report = Json("report hop.data --view memory --by member --symbol hop");
  const json& first = report["groups"][0];
  EXPECT_EQ(first["member"], "next");
  EXPECT_GT(first["time_share"], 0.2);
  for (const char* absent : {"latency_sum", "main_level", "misses", "mean"}) {
    EXPECT_EQ(first.at(absent), nullptr) << absent;
  }
  EXPECT_THAT(Ibs("report hop.data"), StartsWith("Memory"));
  EXPECT_EQ(Json("layout hop.data")["types"][0]["type"], "Cell");

  json slowest = {{"samples", 0}};
  const json listing = Json("annotate hop.data --symbol hop");
  for (const json& one : listing["functions"][0]["instructions"]) {
    if (one["samples"] > slowest["samples"]) slowest = one;
  }
  EXPECT_EQ(slowest["member"], "next");
  EXPECT_EQ(slowest["wait_share"], slowest["share"]);

  EXPECT_EQ(Ibs("export hop.data --data --symbol hop --format jsonl | grep -c 'on_memory\":true'"),
            report["view_samples"].dump() + "\n");
}

TEST(IbsClockTest, APipeGivesWhatItsFileGives) {
  Record("hop.data");
  Out("perf record -q -e cpu-clock:u -d --user-regs -o - ./app >pipe.data");
  const json of_file = Json("report pipe.data --view memory --by member");
  EXPECT_GT(of_file["time_share"], 0.2);
  const json of_pipe = Json("report <(cat pipe.data) --view memory --by member");
  EXPECT_EQ(of_pipe["groups"], of_file["groups"]);
}

TEST(IbsClockTest, MispredictionsAreTimeButNoWaiting) {
  Record("hop.data");
  Record("guess.data", "guess");
  EXPECT_LT(Json("report guess.data --view memory")["time_share"], 0.02);
  EXPECT_EQ(Json("diff hop.data guess.data")["view"], "samples");
  EXPECT_EQ(Shell("pmukit ibs diff hop.data guess.data --fail-above 5").status, 1);
  EXPECT_THAT(Ibs("diff hop.data guess.data --view memory --fail-above 5"), HasSubstr("hop"));
}

// Without registers, only the functions that are shown are analysed, until a type is chosen.
TEST(IbsClockTest, APlainRecordingHasTheSameTypesHoweverItIsAsked) {
  WriteTestFile("app.c", kSource);
  ASSERT_EQ(
      Shell("gcc -g -O1 app.c -o app && perf record -qN -e cpu-clock:u -o plain ./app").status, 0);
  const auto listing = [](const std::string& options) {
    return json::parse(
        Shell("pmukit ibs annotate plain --format json " + options).out)["functions"][0];
  };
  EXPECT_EQ(listing("--top 1"), listing("--symbol '^hop$'"));
  EXPECT_THAT(listing("--top 1").dump(), HasSubstr(R"("member":"next")"));

  const auto samples = [](const std::string& options) {
    return json::parse(Shell("pmukit ibs report plain --format json " + options).out)["samples"]
               .dump() +
           "\n";
  };
  EXPECT_NE(samples("--type Cell"), "0\n");
  EXPECT_EQ(
      Out(StartViewer("plain --no-browser") + R"(for query in '' '?type=Cell' '?symbol=hop'; do
      get "$query" | grep -oP '<span>Samples</span> <b>\K[0-9]*'; done)"),
      samples("") + samples("--type Cell") + samples("--symbol hop"));
  EXPECT_EQ(Out(StartViewer("plain --no-browser") + "get '?type=Cell' >typed; get '?top=7'"),
            Out(StartViewer("plain --no-browser") + "get '?top=7'"));
}

TEST(IbsClockTest, AFunctionThatIsOnlyExportedHasItsNameAndAMissingSplitFileItsRemedy) {
  WriteTestFile("app.c", kSource);
  Out("gcc -O2 -g -gsplit-dwarf -Wl,--export-dynamic-symbol=hop app.c -o app && rm *.dwo && "
      "objcopy -N hop app");
  Record("split.data");
  EXPECT_THAT(Ibs("advise split.data"),
              testing::AllOf(HasSubstr("hop"), HasSubstr("--debug-dir"), Not(HasSubstr("-g2"))));
  Out("rm app");
}

}  // namespace
}  // namespace pmukit
