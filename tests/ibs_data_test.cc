// `ibs report` by data.

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "pmukit/tests/shell.h"
#include "pmukit/tests/staged_run.h"
#include "pmukit/tests/staged_shop.h"

namespace pmukit::ibs::test {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

using Counts = std::map<std::string, int>;

// The samples of rows, by their values under some keys. "-" stands for null.
Counts SamplesBy(const json& rows, const std::vector<std::string>& keys) {
  Counts counts;
  for (const json& row : rows) {
    std::string name;
    for (const std::string& key : keys) {
      const std::string value = row.at(key).is_null() ? "-" : row.at(key).get<std::string>();
      absl::StrAppend(&name, name.empty() ? "" : " ", value.substr(value.rfind('/') + 1));
    }
    counts[name] += row["samples"].get<int>();
  }
  return counts;
}

TEST(IbsDataTest, EachViewOfDataGroupsByEachKey) {
  StageShop();
  for (const std::string view : {"memory", "tlb", "samples"}) {
    const auto groups = [&](std::string_view by) {
      return Json("report", absl::StrCat("--view ", view, " --by ", by))["groups"];
    };
    EXPECT_EQ(SamplesBy(groups("member"), {"type", "member"}),
              (Counts{{"shop::Order id", 128},
                      {"shop::Order price", 96},
                      {"shop::Stats reads", 40},
                      {"shop::Stats writes", 20},
                      {"shop::Box<shop::Box<long int> > value.value", 1},
                      {"a::Twin x", 1},
                      {"b::Twin y", 1},
                      {"- -", 16}}));
    EXPECT_EQ(groups("type").size(), 6);
    EXPECT_EQ(SamplesBy(groups("variable"), {"variable"}),
              (Counts{{"stats", 60}, {"box", 1}, {"one", 1}, {"other", 1}, {"-", 240}}));
    EXPECT_EQ(SamplesBy(groups("mapping"), {"mapping"}),
              (Counts{{"[heap]", 240}, {"program", 63}}));
  }
}

TEST(IbsDataTest, AReportSaysWhatWasAttributedAndFiltersByType) {
  StageShop();
  const json report = Json("report", "--view memory --by member");
  EXPECT_DOUBLE_EQ(report["attributed_share"], 287.0 / 303);
  EXPECT_EQ(SamplesBy(report["attribution"], {"name"}),
            (Counts{{"attributed", 287}, {"not_inferred", 16}}));
  // Of 64 * (300 + 100) + 16 * 100 + 20 * 240 cycles.
  EXPECT_DOUBLE_EQ(report["attribution"][1]["cost_share"], 1600.0 / 32000);
  EXPECT_EQ(report["groups"][0]["member"], "id");
  EXPECT_EQ(Json("report", "--by type")["attribution"], report["attribution"]);
  EXPECT_FALSE(Json("report", "--view memory").contains("attribution"));

  const json filtered = Json("report", "--view samples --by binary --type 'order$'");
  EXPECT_EQ(filtered["view_samples"], 224);
  EXPECT_THAT(filtered["notes"].dump(), HasSubstr("16 of 303 accesses have no type"));
  EXPECT_EQ(Out("pmukit ibs export perf.data --type Stats | wc -l"), "61\n");
  EXPECT_EQ(SamplesBy(Json("report", "--view memory --by member,thread --type Stats")["groups"],
                      {"member"}),
            (Counts{{"reads", 40}, {"writes", 20}}));
  EXPECT_EQ(Shell("pmukit ibs report perf.data --view branches --by type").status, 2);
  EXPECT_EQ(Shell("pmukit ibs report perf.data --type '('").status, 1);
}

TEST(IbsDataTest, ABinaryWithoutDwarfHasVariablesAndMappingsAndANote) {
  StageShop("g++ -O2");
  const json report = Json("report", "--view memory --by variable");
  EXPECT_EQ(SamplesBy(report["groups"], {"variable", "mapping"})["stats program"], 60);
  EXPECT_THAT(report["notes"].dump(), AllOf(HasSubstr("/program"), HasSubstr("build with -g")));
  EXPECT_EQ(SamplesBy(Json("layout", "")["attribution"], {"name"})["no_debug_info"], 303);
  EXPECT_EQ(Json("report", "--view sharing")["cache_lines"][0]["members"], json({"stats"}));
  const Outcome outcome = Shell("pmukit ibs layout perf.data --type Order");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("build with -g"));
}

TEST(IbsDataTest, TheSharingViewNamesMembers) {
  StageShop();
  const json line = Json("report", "--view sharing")["cache_lines"][0];
  EXPECT_EQ(line["members"], json({"shop::Stats.reads", "shop::Stats.writes"}));
  EXPECT_EQ(line["accesses"].back()["member"], "writes");
  EXPECT_EQ(line["accesses"].back()["variable"], "stats");
  EXPECT_EQ(line["accesses"].back()["attribution"], "attributed");
}

TEST(IbsDataTest, TwoThreadsThatLockTheSameBytesShareALineWithoutAnyHitm) {
  StagedRun run(R"(
      struct alignas(64) Lock { long word, other; } locks[3];
      void Take(Lock* lock) { __atomic_fetch_add(&lock->word, 1, __ATOMIC_SEQ_CST); })",
                {"Take", "locks"});
  const auto lock = [&](uint64_t offset, uint32_t thread) {
    run.Add(
        {.ip = run["Take"], .address = run["locks"] + offset, .thread = thread, .is_locked = true},
        20);
  };
  lock(0, 1);
  lock(0, 2);
  lock(64, 1);   // One thread alone.
  lock(128, 1);  // Different bytes.
  lock(136, 2);
  run.Save();
  const json lines = Json("report", "--view sharing")["cache_lines"];
  ASSERT_EQ(Column(lines, "data_address"), json({absl::StrFormat("%#x", run["locks"])}));
  EXPECT_EQ(lines[0]["sharing"], "true_sharing");
  EXPECT_EQ(lines[0]["evidence"], "strong");
  EXPECT_EQ(lines[0]["members"], json({"Lock.word"}));
  EXPECT_THAT(Out("pmukit ibs layout perf.data"),
              AllOf(HasSubstr("(shard)"), Not(HasSubstr("first check"))));
}

TEST(IbsDataTest, TwoArraysOfOneTypeAreTwoRowsInEveryOutput) {
  StagedRun run(R"(
      struct Pair { long key, value; };
      struct Model { long* weights; long* biases; Pair* pairs; };
      long* block = new long[4096];
      long table[64];
      [[gnu::naked]] long Sum(Model* model, long i) {
        asm("mov (%rdi),%rax; mov (%rax,%rsi,8),%rax; mov 8(%rdi),%rcx; mov %rax,(%rcx,%rsi,8);"
            "mov 16(%rdi),%rcx; shl $4,%rsi; mov 8(%rcx,%rsi),%rax; ret");
      })",
                {"Sum", "block", "table"});
  const uint64_t line = (run["block"] + 63) / 64 * 64;
  run.Add({run["Sum"] + 3, line, 8, false, 300, 1, true}, 30);
  run.Add({run["Sum"] + 11, line + 8, 8, true, 0, 2}, 20);
  run.Add({run["Sum"] + 23, line + 1024}, 10);
  run.Add({run["Sum"] + 3, run["table"] + 16}, 4);  // The address knows better than the code.
  run.Add({run["Sum"], line + 2048}, 2);
  run.Save();
  const auto groups = [](std::string_view by) {
    return Json("report", absl::StrCat("--view memory --by ", by))["groups"];
  };
  const Counts arrays = {
      {"Model.weights", 30}, {"Model.biases", 20}, {"Model.pairs", 10}, {"table", 4}, {"-", 2}};
  for (const char* by : {"array", "member", "variable", "member,array"}) {
    EXPECT_EQ(SamplesBy(groups(by), {"array"}), arrays) << by;
    const std::string header = Out(absl::StrCat(
        "pmukit ibs report perf.data --view memory --format csv --by ", by, " | head -1"));
    EXPECT_THAT(header, HasSubstr(",levels,array,"));
  }
  EXPECT_EQ(SamplesBy(groups("member"), {"type", "member"}),
            (Counts{{"long int -", 54}, {"Pair value", 10}, {"Model weights", 2}}));
  EXPECT_EQ(SamplesBy(groups("variable"), {"variable"}), (Counts{{"-", 62}, {"table", 4}}));
  EXPECT_EQ(groups("type").size(), 3);
  EXPECT_DOUBLE_EQ(Json("report", "--view memory --by array")["attributed_share"], 64.0 / 66);
  EXPECT_THAT(Out("pmukit ibs report perf.data --view memory --by member"),
              AllOf(HasSubstr(" Model.weights "), HasSubstr(" value in Model.pairs ")));
  EXPECT_EQ(Json("report", "--view sharing")["cache_lines"][0]["members"],
            json({"Model.weights", "Model.biases"}));
  EXPECT_EQ(Json("annotate", "--symbol Sum")["functions"][0]["instructions"][3]["array"],
            "Model.biases");
  Out("cp perf.data again.data");
  EXPECT_EQ(Json("diff", "again.data --by member")["groups"].size(), arrays.size());
  EXPECT_EQ(Out("pmukit ibs export perf.data --data --format jsonl | "
                "grep -c '\"data_array\":\"Model.weights\"'"),
            "30\n");
}

TEST(IbsDataTest, ResultsDoNotDependOnJobs) {
  StageShop("g++ -g -O2", 200);
  for (const char* command : {"report --view memory --by member,variable", "report --view sharing",
                              "report --view tlb --by mapping,symbol", "layout"}) {
    const std::string line =
        absl::StrCat("pmukit ibs ", command, " perf.data --format json --jobs ");
    EXPECT_EQ(Out(line + "1"), Out(line + "5")) << command;
  }
}

}  // namespace
}  // namespace pmukit::ibs::test
