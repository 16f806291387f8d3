// Measures, `ibs annotate` and `ibs diff`, on synthetic samples of a real program.

#include <string>
#include <tuple>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "pmukit/common/io/test_files.h"
#include "pmukit/tests/shell.h"
#include "pmukit/tests/staged_run.h"

namespace pmukit::ibs::test {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

// Reader loads 400 times, and 100 of those miss for `latency` cycles. Writer stores 300 times, and
// 200 of those miss. Rare has 4 loads, which miss for 1000 cycles.
void Stage(const std::string& name, uint64_t latency = 300, bool has_rare = true) {
  StagedRun run(R"(
      struct Item { long key; char note[200]; long value; };
      Item* items = new Item[4];
      long Reader(const Item* item) { return item->value; }
      void Writer(Item* item, long key) { item->key = key; }
      long Rare(const Item* item) { return item->key; })",
                {"items", "Reader", "Writer", "Rare"});
  run.Add({.ip = run["Reader"], .address = run["items"] + 208}, 300);
  run.Add({.ip = run["Reader"], .address = run["items"] + 208, .latency = latency}, 100);
  run.Add({.ip = run["Writer"], .address = run["items"], .is_store = true}, 100);
  run.Add({.ip = run["Writer"], .address = run["items"], .is_store = true, .latency = 1}, 200);
  if (has_rare) run.Add({.ip = run["Rare"], .address = run["items"], .latency = 1000}, 4);
  run.Save();
  // The program was built anew but is the same, so earlier captures are made newer than it.
  Out("mv perf.data " + name + "; touch -c a b");
}

json Json(const std::string& arguments) {
  return json::parse(Shell("pmukit ibs " + arguments + " --format json").out);
}

TEST(IbsMeasuresTest, AGroupHasItsMissesAndLevels) {
  Stage("a");
  const json groups = Json("report a --view memory")["groups"];
  EXPECT_EQ(groups[0]["misses"], 100);
  EXPECT_EQ(groups[0]["load_misses"], 100);
  EXPECT_EQ(groups[0]["miss_rate"], 0.25);
  EXPECT_EQ(groups[0]["levels"],
            json::parse(R"([{"level": "l1", "samples": 300, "latency_share": 0.0},
      {"level": "local_dram", "samples": 100, "latency_share": 1.0}])"));
  EXPECT_EQ(groups[2]["symbol"], "Writer");
  EXPECT_EQ(groups[2]["store_misses"], 200);
  EXPECT_EQ(groups[2]["load_misses"], 0);
}

TEST(IbsMeasuresTest, AReportRanksByAnyMeasure) {
  Stage("a");
  const std::tuple<std::string, std::string, double> cases[] = {
      {"store_misses", "Writer", 200 * 1e5},
      {"Miss-Rate", "Rare", 1},
      {"mean", "Rare", 1000},
      {"samples", "Reader", 400},
      {"l1", "Reader", 300 * 1e5},
      {"latency", "Reader", 100 * 300 * 1e5}};
  for (const auto& [measure, symbol, value] : cases) {
    const json first = Json("report a --view memory --measure " + measure)["groups"][0];
    EXPECT_EQ(first["symbol"], symbol) << measure;
    EXPECT_EQ(first["measure"], value) << measure;
  }
  const Outcome outcome = Shell("pmukit ibs report a --view tlb --measure store_misses");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("l2_tlb_miss_rate"));
}

TEST(IbsMeasuresTest, AnEmptyResultSaysSo) {
  Stage("a");
  EXPECT_THAT(Out("pmukit ibs report a --view sharing"), HasSubstr("No cache line was contended"));
  EXPECT_THAT(Shell("pmukit ibs report a --symbol nothing").out,
              HasSubstr("none passes the filters"));
  EXPECT_THAT(Shell("pmukit ibs annotate a --symbol nothing").out,
              HasSubstr("No sampled function"));
}

TEST(IbsMeasuresTest, OnlyATerminalGetsShortNames) {
  StagedRun run(
      "#include <map>\ntemplate <class T> long Get(T* map) { return map->size(); }\nauto* get = "
      "Get<std::map<long, long>>;",
      {"get"});
  run.Add({.ip = run["get"], .address = 8});
  run.Save();
  EXPECT_THAT(Out("script -qec 'pmukit ibs report perf.data' /dev/null"),
              HasSubstr("Get<std::map<...> >"));
  EXPECT_THAT(Out("pmukit ibs report perf.data"), Not(HasSubstr("...")));
}

TEST(IbsAnnotateTest, AnInstructionHasItsFiguresMemberAndSource) {
  Stage("a");
  const json functions = Json("annotate a --symbol Reader")["functions"];
  ASSERT_EQ(functions.size(), 1);
  const json& load = functions[0]["instructions"][0];
  EXPECT_EQ(load["instruction"], "mov 0xd0(%rdi),%rax");
  EXPECT_EQ(load["source"], "long Reader(const Item* item) { return item->value; }");
  EXPECT_EQ(load["samples"], 400);
  EXPECT_EQ(load["latency_share"], 1);
  EXPECT_EQ(load["mean"], 300);
  EXPECT_EQ(load["main_level"], "local_dram");
  EXPECT_EQ(load["member"], "value");
  EXPECT_EQ(functions[0]["instructions"][1]["instruction"], "ret");
  EXPECT_EQ(Out("pmukit ibs annotate a --format csv | wc -l"), "7\n");
  EXPECT_EQ(Shell("pmukit ibs annotate a -o program.cc").status, 2);
}

TEST(IbsAnnotateTest, SourcesMayHaveChangedMovedOrGone) {
  Stage("a");
  EXPECT_THAT(Shell("touch -d tomorrow program.cc; pmukit ibs annotate a").err,
              HasSubstr("program.cc has changed since"));
  const Outcome gone = Shell("mkdir moved; mv program.cc moved; pmukit ibs annotate a");
  EXPECT_THAT(gone.out, AllOf(HasSubstr("mov 0xd0(%rdi)"), Not(HasSubstr("return"))));
  EXPECT_THAT(gone.err, HasSubstr("--source-dir"));
  EXPECT_THAT(Shell("pmukit ibs annotate a --source-dir moved").out,
              HasSubstr("return item->value"));
}

TEST(IbsAnnotateTest, CodeThatCannotBeReadKeepsItsSamples) {
  const std::string capture = " examples/synthetic-join.data --symbol probe_table";
  const json function = Json("annotate" + capture)["functions"].at(0);
  int samples = 0;
  for (const json& one : function["instructions"]) samples += one["samples"].get<int>();
  EXPECT_EQ(samples, Json("report --view samples" + capture)["view_samples"]);
}

TEST(IbsDiffTest, ComparesLatencyTimesPeriodBySymbolOrMember) {
  Stage("a", 300, false);
  Stage("b", 150);
  const json diff = Json("diff a b");
  const json& groups = diff["groups"];
  EXPECT_EQ(groups[0]["symbol"], "Reader");
  EXPECT_EQ(groups[0]["before"], 100 * 300 * 1e5);
  EXPECT_EQ(groups[0]["change"], -0.5);
  EXPECT_EQ(groups[0]["significant"], true);
  EXPECT_LT(groups[0]["interval"]["high"], 0);
  EXPECT_EQ(groups[1]["symbol"], "Rare");
  EXPECT_EQ(groups[1]["change"], nullptr);
  EXPECT_EQ(groups[1]["significant"], false);
  EXPECT_EQ(diff["total"]["after"], (15000 + 4000) * 1e5);
  EXPECT_EQ(Json("diff a b --by member")["groups"][0]["member"], "value");
  EXPECT_EQ(Json("diff a b --measure mean")["groups"][0]["after"], 150);
  EXPECT_EQ(Json("diff a b --jobs 1"), Json("diff a b --jobs 5"));
}

TEST(IbsDiffTest, FailsOnlyOnASignificantRegressionAboveTheLimit) {
  Stage("a", 150);
  Stage("b", 300);
  EXPECT_EQ(Shell("pmukit ibs diff a b --fail-above 20").status, 1);
  EXPECT_EQ(Shell("pmukit ibs diff a b --fail-above 150%").status, 0);
  EXPECT_EQ(Shell("pmukit ibs diff b a --fail-above 0").status, 0);
  EXPECT_EQ(Shell("pmukit ibs diff a b --fail-above much").status, 2);
}

TEST(IbsDiffTest, SaysWhenCapturesAreNotAlikeOrHaveNoLatencies) {
  const auto write = [](const std::string& name, const Machine& machine, uint64_t config) {
    CaptureWriter writer(machine);
    writer.attr(0).config = config;
    writer.AddSample(Pmu::kOp, {0x60000, 0x1000, 0, 0, 0, 0, 0, 0});
    WriteTestFile(name, writer.Bytes());
  };
  write("a", kZen4Machine, 0);
  write("b", kZen5Machine, 1 << 16);
  const json diff = Json("diff a b");
  EXPECT_THAT(diff["warnings"].dump(), AllOf(HasSubstr("l3missonly"), HasSubstr("CPUs differ")));
  EXPECT_EQ(diff["measure"], "period");
  EXPECT_THAT(diff["notes"].dump(), HasSubstr("has no miss latencies"));
  EXPECT_EQ(Json("diff a <(cat a)")["warnings"], json::array());
  EXPECT_EQ(Shell("pmukit ibs diff a b --view fetch").status, 1);
}

}  // namespace
}  // namespace pmukit::ibs::test
