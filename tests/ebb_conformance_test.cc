// Against what Linux makes of event groups, and against perf's event lists.

#include <algorithm>
#include <map>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "pmukit/common/base/test_status.h"
#include "pmukit/common/io/test_files.h"
#include "pmukit/ebb/group.h"
#include "pmukit/ebb/perf_catalog.h"
#include "pmukit/ebb/plan.h"
#include "pmukit/tests/shell.h"

namespace pmukit {
namespace {

TEST(EbbConformanceTest, EveryVectorAgrees) {
  const std::vector<std::string> rows =
      absl::StrSplit(ReadTestFile(Corpus() + "/ebb/mmcr_vectors.tsv"), '\n', absl::SkipEmpty());
  ASSERT_EQ(rows.size(), 1 + 153);
  for (const std::string& row : std::span(rows).subspan(1)) {
    SCOPED_TRACE(row);
    const std::vector<std::string> cells = absl::StrSplit(row, '\t');
    const Outcome outcome =
        Shell(absl::StrCat("pmukit ebb check --format json --cpu ", cells[0],
                           absl::StrReplaceAll(cells[2], {{"k", " --exclude kernel"},
                                                          {"u", " --exclude user"},
                                                          {"h", " --exclude hv"},
                                                          {"i", " --exclude idle"},
                                                          {"-", ""}}),
                           " ", absl::StrReplaceAll(cells[1], {{",", " "}})));
    if (cells[3] == "refuse") {
      EXPECT_EQ(outcome.status, 1);
      EXPECT_THAT(outcome.err,
                  testing::HasSubstr(absl::StrCat("error: event ", std::stoi(cells[4]) + 1, " (")));
      continue;
    }
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    const nlohmann::json group = nlohmann::json::parse(outcome.out);
    EXPECT_EQ(absl::StrJoin(group["pmcs"].get<std::vector<int>>(), ","), cells[5]);
    size_t column = 6;
    for (const char* name : {"mmcr0", "mmcr1", "mmcr2", "mmcra", "mmcr3"}) {
      EXPECT_EQ(std::stoull(group[name].get<std::string>(), nullptr, 16),
                std::stoull(cells[column++], nullptr, 16))
          << name;
    }
  }
}

TEST(EbbConformanceTest, PerfListsLoadAgreeAndCanBePlanned) {
  using enum ebb::Cpu;
  for (const auto& [cpu, count] : {std::pair(kPower8, 960), {kPower9, 889}, {kPower10, 654}}) {
    const ebb::Catalog catalog = Must(LoadPerfCatalog(cpu, Corpus() + "/ebb/perf-events"));
    EXPECT_EQ(std::ranges::count_if(catalog.events(),
                                    [](const ebb::NamedEvent& event) {
                                      return absl::StartsWithIgnoreCase(event.name, "PM_");
                                    }),
              count);
    const ebb::Catalog built_in(cpu);
    for (const ebb::NamedEvent& event : built_in.events()) {
      EXPECT_EQ(Must(catalog.ParseCounter(event.name)).event.code, event.code) << event.name;
    }
    std::vector<ebb::Counter> requests;
    for (const ebb::NamedEvent& event : catalog.events()) requests.push_back({{event.code}});
    for (const ebb::PlannedGroup& group : Must(MakePlan(cpu, requests)).groups) {
      EXPECT_TRUE(PackGroup(cpu, group.events()).ok());
    }
  }
}

}  // namespace
}  // namespace pmukit
