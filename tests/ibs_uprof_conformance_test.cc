// Against real op samples that AMD's uProf decoded. Each capture is made up, but holds the values
// of the CSV file beside it.

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "pmukit/tests/corpus_table.h"
#include "pmukit/tests/shell.h"

namespace pmukit::ibs::test {
namespace {

using nlohmann::json;

std::string CaptureOf(std::string_view name) {
  return absl::StrCat("'", Corpus(), "/ibs/uprof/uprof-", name, ".rebuilt.data'");
}

// The columns of `ibs export` that uProf's row implies. Those that the op leaves stale are null.
json ExpectedOf(const CorpusRow& row) {
  const auto number = [&](const char* name) { return std::stoull(row.at(name), nullptr, 0); };
  const auto flag = [&](const char* name) { return number(name) != 0; };
  const auto address = [&](const char* name) { return absl::StrFormat("0x%016x", number(name)); };
  const auto when = [](bool is_valid, const json& value) { return is_valid ? value : json(); };
  const bool is_branch = flag("IbsOpBrnRet");
  const bool is_access = flag("IbsLdOp") || flag("IbsStOp");
  const bool load_missed = flag("IbsLdOp") && flag("IbsDcMiss");
  const bool has_source = load_missed && flag("IbsL2Miss");
  const std::map<uint64_t, std::string> sources = {{1, "local_l3"}, {3, "dram"}};
  return {
      {"cpu", number("CPU_Number")},
      {"pid", number("PID")},
      {"tid", number("TID")},
      {"tag_to_retire", number("IbsTagToRetCtr")},
      {"completion_to_retire", number("IbsCompToRetCtr")},
      {"microcode", flag("IbsOpMicrocode")},
      {"branch", is_branch},
      {"branch_taken", when(is_branch, flag("IbsOpBrnTaken"))},
      {"branch_mispredicted", when(is_branch, flag("IbsOpBrnMisp"))},
      {"branch_return", when(is_branch, flag("IbsOpReturn"))},
      {"branch_fused", when(is_branch, flag("IbsOpBrnFuse"))},
      {"branch_target", when(is_branch, address("IbsBrnTarget"))},
      {"load", flag("IbsLdOp")},
      {"store", flag("IbsStOp")},
      {"prefetch", when(is_access, flag("IbsSwPf"))},
      {"locked", when(is_access, flag("IbsDcLockedOp"))},
      {"misaligned", when(is_access, flag("IbsDcMissAcc"))},
      {"uncacheable", when(is_access, flag("IbsDcUcMemAcc"))},
      {"write_combining", when(is_access, flag("IbsDcWcMemAcc"))},
      {"access_bytes", when(is_access, 1 << number("IbsOpMemWidth") >> 1)},
      {"data_address", when(is_access, address("IbsDcLinAd"))},
      {"data_physical_address", when(is_access, address("IbsDcPhysAd"))},
      {"dc_miss", when(is_access, flag("IbsDcMiss"))},
      {"l2_miss", when(is_access, flag("IbsL2Miss"))},
      {"dc_miss_lat", when(load_missed, number("IbsDcMissLat"))},
      {"miss_joined_another", when(is_access, flag("DcMissNoMabAlloc"))},
      {"open_misses", when(is_access, number("IbsOpDcMissOpenMemReqs"))},
      {"data_source", has_source ? json(sources.at(number("DataSrc"))) : json()},
      {"remote_node", when(has_source, flag("RmtNode"))},
      {"line_state",
       when(has_source && number("DataSrc") == 1, flag("CacheHitSt") ? "owned" : "modified")},
      {"l1_tlb_miss", when(is_access, flag("IbsDcL1tlbMiss"))},
      {"l2_tlb_miss", when(is_access, flag("IbsDcL2TlbMiss"))},
      {"tlb_refill_lat", when(is_access && flag("IbsDcL1tlbMiss"), number("IbstlbRefillLat"))},
  };
}

TEST(IbsUprofConformanceTest, SamplesDecodeToUprofsFields) {
  int count = 0;
  for (const char* name : {"lock-accesses", "memory-excerpt"}) {
    std::map<uint64_t, json> by_time;
    const std::string lines = Out("pmukit ibs export --format jsonl " + CaptureOf(name));
    for (const std::string_view line : absl::StrSplit(lines, '\n', absl::SkipEmpty())) {
      const json sample = json::parse(line);
      by_time[sample.at("time")] = sample;
    }
    for (const CorpusRow& row : CorpusTable(absl::StrCat("ibs/uprof/uprof-", name, ".csv"), ',')) {
      const json& sample = by_time.at(std::stoull(row.at("DeltaTick")));
      const json expected = ExpectedOf(row);
      for (const auto& [key, value] : expected.items()) {
        EXPECT_EQ(sample.value(key, json()), value) << key << " at " << row.at("DeltaTick");
      }
      ++count;
    }
  }
  EXPECT_EQ(count, 51);
}

// Both have only HITMs from the core's own L3.
TEST(IbsUprofConformanceTest, ASpinLockIsSharedAndALoneThreadsLineMayNotBe) {
  const auto lines_of = [](std::string_view name) {
    return json::parse(Out("pmukit ibs report --view sharing --format json " + CaptureOf(name)))
        .at("cache_lines");
  };
  const json lock = lines_of("lock-accesses");
  ASSERT_EQ(lock.size(), 1);
  EXPECT_EQ(lock[0]["data_address"], "0x7ffba8a16000");
  EXPECT_EQ(lock[0]["threads"], 2);
  EXPECT_EQ(lock[0]["sharing"], "true_sharing");
  EXPECT_EQ(lock[0]["evidence"], "strong");

  const json lone = lines_of("memory-excerpt");
  ASSERT_EQ(lone.size(), 1);
  EXPECT_EQ(lone[0]["sharing"], "unknown");
  EXPECT_EQ(lone[0]["evidence"], "weak");
}

}  // namespace
}  // namespace pmukit::ibs::test
