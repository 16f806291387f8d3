// Advice on real recordings of a clock, and on traces, of programs whose faults are known.

#include <algorithm>
#include <filesystem>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "pmukit/common/io/test_files.h"
#include "pmukit/tests/doc_examples.h"
#include "pmukit/tests/shell.h"

namespace pmukit {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

// What a real program has that the C++ one lacks: a hash table of its own, and work that needs no
// advice. Its threads share a line as they do where calloc gives an array of their arguments.
constexpr char kPlainSource[] = R"(
#include <pthread.h>
#include <stdlib.h>
struct entry { unsigned long key; struct entry* next; };
struct task { long rounds, *input, unused[4], sum, squares; };
__attribute__((noinline)) int find(struct entry** buckets, unsigned long key) {
  for (struct entry* one = buckets[key % 4093]; one; one = one->next) if (one->key == key) return 1;
  return 0;
}
void* work(void* argument) {
  struct task* task = argument;
  for (long i = 0; i < task->rounds; ++i) task->sum += *task->input, task->squares += i * i;
  return 0;
}
int main(int count, char** words) {
  unsigned long seed = 1, sum = 0;
  if (words[1][0] == 'c') {
    for (int i = 0; i < 1e8; ++i) sum += (seed = seed * 77 + words[1][i & 3]) / (sum | 1);
  } else if (words[1][0] == 't') {
    struct task* tasks = (struct task*)((char*)aligned_alloc(64, 256) + 32);
    for (int i = 0; i < 2; ++i) tasks[i] = (struct task){.rounds = 2e8, .input = (long*)&seed};
    pthread_t other;
    pthread_create(&other, 0, work, &tasks[1]);
    work(&tasks[0]);
    pthread_join(other, 0);
  } else {
    struct entry** buckets = calloc(4093, sizeof *buckets);
    for (unsigned long key = 0; key < 1 << 20; ++key) {
      struct entry* one = malloc(sizeof *one);
      *one = (struct entry){key, buckets[key % 4093]};
      buckets[key % 4093] = one;
    }
    for (int i = 0; i < 1e5; ++i) sum += find(buckets, (seed = seed * 6364136223846793005 + 1) >> 44);
  }
  return sum == 1;
}
)";

std::string Ibs(const std::string& arguments) {
  const Outcome outcome = Shell("pmukit ibs " + arguments);
  EXPECT_EQ(outcome.status, 0) << arguments << ": " << outcome.err;
  return outcome.out;
}

json Advice(const std::string& command, const std::string& options = "") {
  Ibs(absl::StrCat("record --software-clock --perf-option=--no-bpf-event ", options,
                   " -o a.data -- ", command));
  return json::parse(Ibs("advise a.data --format json"));
}

void BuildPlain(const std::string& level) {
  WriteTestFile("plain.c", kPlainSource);
  Out(absl::StrCat("gcc -g -pthread ", level, " plain.c -o plain"));
}

struct Way {
  const char* name;
  const char* pattern;
  const char* symbol;
  const char* remedy;
  const char* words;
};

constexpr Way kWays[] = {
    {"scan", "stride", "ScanItems", "split", "Move `weight` out of `Item`"},
    {"rows", "stride", "CrossRows", "interchange", "Swap the loop at test_slow_program.cc:"},
    {"stream", "stream", "AddUp", "narrow", "`values` in 32 bits"},
    {"gather", "indirect", "Weigh", "prefetch", "that calls `Weigh`"},
    {"pointers", "indirect", "FollowPointers", "prefetch", "__builtin_prefetch(&pointers[i + "},
    {"bisect", "indirect", "Bisect", "sort", "sorted by key"},
    {"objects", "chain", "WalkList", "merge", "the `Item` itself in `Link` in place of `item`"},
    {"tree", "chain", "SearchTree", "flatten", "tree of `Fork` nodes"},
    {"recursion", "chain", "SumTree", "flatten", "in place of the recursion"},
    {"list", "chain", "SumList", "flatten", "by a vector"},
    {"map", "chain", "LookUp", "flatten", "btree_map"},
    {"unordered_map", "chain", "LookUp", "flatten", "flat_hash_map"},
    {"members", "contention", "", "pad", "Keep `sent` and `received` in different cache lines"},
    {"counter", "contention", "Count", "shard", "a copy of its own"},
};

TEST(IbsAdviceTest, EachWayOfWaitingGetsItsRemedy) {
  Out(absl::StrCat("g++ -std=c++20 -O2 -g -pthread ",
                   std::filesystem::absolute("tests/test_slow_program.cc").string(), " -o slow"));
  for (const Way& way : kWays) {
    SCOPED_TRACE(way.name);
    const json advice = Advice(absl::StrCat("./slow ", way.name));
    ASSERT_FALSE(advice["findings"].empty()) << advice;
    const json& first = advice["findings"][0];
    EXPECT_EQ(first["pattern"], way.pattern);
    EXPECT_THAT(first["symbol"].get<std::string>(), StartsWith(way.symbol));
    EXPECT_THAT(first["line"].get<std::string>(), HasSubstr("test_slow_program.cc:"));
    EXPECT_EQ(first["remedies"][0]["kind"], way.remedy);
    EXPECT_THAT(first["remedies"][0]["message"].get<std::string>(), HasSubstr(way.words));
    EXPECT_THAT(first.dump(), Not(HasSubstr("huge_pages")));
    EXPECT_GE(first["ceiling"].get<double>() * 1.001,
              std::min(100.0, 1 / (1 - first["time_share"].get<double>())));
    EXPECT_EQ(advice["time_share"],
              json::parse(Ibs("report a.data --view memory --format json"))["time_share"]);
    EXPECT_EQ(Ibs("advise a.data --jobs 1"), Ibs("advise a.data --jobs 3"));
  }
}

TEST(IbsAdviceTest, ALongChainIsFoundWithItsAllocation) {
  BuildPlain("-O2");
  const json first = Advice("./plain hash", "--heap")["findings"].at(0);
  EXPECT_EQ(first["type"], "entry");
  EXPECT_EQ(first["remedies"][0]["kind"], "shorten");
  EXPECT_THAT(first["remedies"][0]["message"].get<std::string>(), HasSubstr("`buckets`"));
  EXPECT_THAT(Ibs("advise a.data"), HasSubstr("plain.c:29"));
  EXPECT_THAT(Ibs("layout a.data --type entry"), HasSubstr("advise"));
  EXPECT_THAT(Ibs("report a.data"), HasSubstr("pmukit ibs advise"));
}

TEST(IbsAdviceTest, AnUnoptimisedChainIsNotCalledHarmless) {
  BuildPlain("-O0");
  EXPECT_THAT(Advice("./plain hash")["verdict"].get<std::string>(),
              Not(HasSubstr("not the problem")));
}

TEST(IbsAdviceTest, FalseSharingIsFoundWhereLoadsLoseTheirAddresses) {
  BuildPlain("-O0");
  const json first = Advice("./plain threads")["findings"].at(0);
  EXPECT_EQ(first["pattern"], "contention");
  EXPECT_EQ(first["remedies"][0]["kind"], "align");
  EXPECT_THAT(first["remedies"][0]["message"].get<std::string>(), HasSubstr("aligned_alloc(64"));
}

TEST(IbsAdviceTest, SaysWhenMemoryIsNotTheProblem) {
  BuildPlain("-O2");
  const json advice = Advice("./plain compute");
  EXPECT_EQ(advice["findings"], json::array());
  EXPECT_THAT(advice["verdict"].get<std::string>(), HasSubstr("Memory is not the problem"));
  EXPECT_THAT(Ibs("advise a.data --format csv"), StartsWith("pattern,symbol,"));

  // Without registers it cannot be told.
  Out("perf record -q --no-bpf-event -e cpu-clock -o bare.data ./plain hash");
  const Outcome bare = Shell("pmukit ibs advise bare.data");
  EXPECT_EQ(bare.status, 1);
  EXPECT_THAT(bare.err, HasSubstr("--software-clock"));
}

TEST(IbsAdviceTest, TheTutorialsChangeIsTheAdvisedOne) {
  const auto blocks = FencedBlocks(ReadTestFile("docs/tutorial.md"), "console recorded");
  ASSERT_FALSE(blocks.empty());
  for (const std::string& block : blocks) ExpectPrintsWhatIsShown(block, Figures::kAny);
  const json remedy =
      json::parse(Ibs("advise before.data --format json"))["findings"][0]["remedies"][0];
  const std::vector<std::string> pieces = absl::StrSplit(remedy["message"].get<std::string>(), '`');
  EXPECT_THAT(pieces.at(1), StartsWith("__builtin_prefetch("));
  EXPECT_THAT(ReadTestFile("examples/flights.cc"), HasSubstr(pieces.at(1)));
}

// The trace's latencies are synthetic.
TEST(IbsAdviceTest, IbsAloneRanksByLatencyAndLayoutSaysThatMissesOverlap) {
  WriteTestFile("spread.c", R"(
    #include <stdlib.h>
    struct row { long a; char gap[120]; long b; char rest[120]; };
    int main(void) {
      volatile struct row* rows = aligned_alloc(64, sizeof *rows << 15);
      unsigned random = 1, sum = 0;
      for (int i = 0; i < 50000; ++i) {
        random = random * 1664525 + 1013904223;
        sum += rows[random >> 17].a + rows[random >> 17].b;
      }
      return sum == 1;
    })");
  Out("gcc -O2 -g spread.c -o spread; trace_program 20 ./spread >t.data 2>/dev/null");
  const json first = json::parse(Ibs("advise t.data --format json"))["findings"].at(0);
  EXPECT_EQ(first["pattern"], "indirect");
  EXPECT_EQ(first["time_share"], nullptr);
  EXPECT_EQ(first["ceiling"], nullptr);
  EXPECT_GT(first["latency_share"], 0.5);
  EXPECT_THAT(first.dump(), Not(HasSubstr("reorder")));
  const json advice =
      json::parse(Ibs("layout t.data --type row --format json"))["types"][0]["advice"][0];
  EXPECT_EQ(advice["kind"], "reorder");
  EXPECT_THAT(advice["message"].get<std::string>(), HasSubstr("overlap already"));
}

}  // namespace
}  // namespace pmukit
