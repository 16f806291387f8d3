#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "pmukit/ibs/perfdata/test_reading.h"

namespace pmukit::ibs::perfdata::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pair;

constexpr uint64_t kNumaTopology = 14;
constexpr uint64_t kCache = 20;

std::string Node(uint32_t id, std::string_view cpus) {
  return U32(id) + Words({4096, 1024}) + SizedText(cpus);
}

std::string Cache(uint32_t level, std::string_view cpus) {
  return absl::StrCat(U32(level), U32(64), U32(32768), U32(16), SizedText("Unified"),
                      SizedText("32768K"), SizedText(cpus));
}

Reading ReadWith(uint64_t feature, const std::string& bytes, bool pipe_mode = false) {
  Writer writer = OneEvent();
  writer.SetFeature(feature, bytes);
  writer.Add(SampleBytes(1, 1));
  Reading reading = ReadAll(writer.Bytes({pipe_mode}));
  EXPECT_EQ(reading.error, "OK");
  EXPECT_THAT(reading.ips, ElementsAre(1));
  return reading;
}

TEST(TopologyTest, NodesKeepTheirNumbersAndMayLackCpus) {
  for (const bool pipe_mode : {false, true}) {
    const Reading reading = ReadWith(
        kNumaTopology, U32(3) + Node(0, "0-1,4") + Node(1, "") + Node(8, "2,5-6"), pipe_mode);
    EXPECT_EQ(reading.warnings, "");
    EXPECT_THAT(reading.header.node_of_cpu, ElementsAre(Pair(0, 0), Pair(1, 0), Pair(2, 8),
                                                        Pair(4, 0), Pair(5, 8), Pair(6, 8)));
  }
}

TEST(TopologyTest, CcxsAreLevel3CachesInTheOrderOfTheirLowestCpus) {
  const std::string caches = absl::StrCat(U32(1), U32(5), Cache(2, "0,11"), Cache(3, "10"),
                                          Cache(3, "0,11"), Cache(3, "2-3"), Cache(4, "0-11"));
  for (const bool pipe_mode : {false, true}) {
    const Reading reading = ReadWith(kCache, caches, pipe_mode);
    EXPECT_EQ(reading.warnings, "");
    EXPECT_THAT(reading.header.ccx_of_cpu,
                ElementsAre(Pair(0, 0), Pair(2, 1), Pair(3, 1), Pair(10, 2), Pair(11, 0)));
  }
}

TEST(TopologyTest, OverlappingCachesAndUnknownVersionsSayNothing) {
  for (const std::string& caches :
       {U32(1) + U32(2) + Cache(3, "0-3") + Cache(3, "3-7"), U32(2) + U32(1) + Cache(3, "0")}) {
    const Reading reading = ReadWith(kCache, caches);
    EXPECT_THAT(reading.header.ccx_of_cpu, IsEmpty());
    EXPECT_EQ(reading.warnings, "");
  }
}

TEST(TopologyTest, DamageLeavesTheWholeFeatureOut) {
  const auto expect_left_out = [](uint64_t feature, const std::string& bytes) {
    const Reading reading = ReadWith(feature, bytes);
    EXPECT_THAT(reading.header.node_of_cpu, IsEmpty());
    EXPECT_THAT(reading.header.ccx_of_cpu, IsEmpty());
    EXPECT_THAT(reading.warnings, HasSubstr("a header feature is damaged"));
  };
  for (const char* cpus : {"x", "3-2", "2-", "-2", "1-2-3", "1-4294967295", "99999999999"}) {
    expect_left_out(kNumaTopology, U32(2) + Node(0, "0") + Node(1, cpus));
    expect_left_out(kCache, U32(1) + U32(2) + Cache(3, "0") + Cache(3, cpus));
  }
  expect_left_out(kNumaTopology, U32(UINT32_MAX) + Node(0, "0"));
  const std::string caches = U32(1) + U32(2) + Cache(3, "0") + Cache(3, "1");
  for (size_t size = 0; size < caches.size(); ++size) {
    expect_left_out(kCache, caches.substr(0, size));
  }
}

}  // namespace
}  // namespace pmukit::ibs::perfdata::test
