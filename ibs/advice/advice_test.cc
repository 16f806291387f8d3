#include "pmukit/ibs/advice/advice.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "pmukit/common/base/mix.h"
#include "pmukit/common/base/test_status.h"
#include "pmukit/ibs/registers.h"
#include "pmukit/ibs/testing/built_program.h"

namespace pmukit::ibs::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr char kSource[] = R"(
struct Cell { long value, rest[7]; };
struct Other { long value, rest[7]; };
extern "C" long Peek(Cell* cell) { return cell->value; }
extern "C" long Glance(Other* other) { return other->value; })";

// Synthetic loads from random places in 4 KiB pages.
struct Loads {
  std::string function = "Peek";
  int count = 200;
  uint64_t miss_latency = 300;
  uint64_t refill_latency = 0;
};

class AdviceTest : public testing::Test {
 protected:
  Advice For(const std::vector<Loads>& all) {
    CaptureWriter writer = program_.NewCapture();
    uint64_t time = 1000;
    for (const Loads& loads : all) {
      const OpData3 data3 = *OpData3()
                                 .WithFlag<"LdOp">(true)
                                 .WithFlag<"DcMiss">(loads.miss_latency != 0)
                                 .WithFlag<"DcL1TlbMiss">(loads.refill_latency != 0)
                                 .WithFlag<"DcLinAddrValid">(true)
                                 .WithFlag<"DcPhyAddrValid">(true)
                                 .With<"DcMissLat">(loads.miss_latency)
                                 ->With<"TlbRefillLat">(loads.refill_latency);
      for (int i = 0; i < loads.count; ++i) {
        const uint64_t address =
            0x5600'0000'0000 +
            (pmukit::internal::Mix(pmukit::internal::Mix(++time)) % (1 << 20) * 64);
        writer.AddSample(
            Pmu::kOp,
            {0x60000, program_.AddressOf(loads.function), 0, 0, data3.raw(), address, address, 0},
            {.time = time});
      }
    }
    Capture capture = Open(writer);
    Analysis& analysis =
        analyses_.emplace_back(kAdviceQueries, Selection{.symbols = program_.symbols()});
    EXPECT_TRUE(analysis.Add(capture).ok());
    return Must(AdviceFor(analysis));
  }

  std::vector<std::string_view> RemediesFor(const Loads& loads) {
    const Advice advice = For({loads});
    std::vector<std::string_view> kinds;
    for (const Remedy& remedy : advice.findings.at(0).remedies) kinds.push_back(remedy.kind);
    return kinds;
  }

  BuiltProgram program_{kSource};
  std::vector<Analysis> analyses_;
};

TEST_F(AdviceTest, HugePagesNeedEvidenceOfRefills) {
  EXPECT_THAT(RemediesFor({}), ElementsAre("prefetch", "sort"));
  EXPECT_THAT(RemediesFor({.refill_latency = 20}), ElementsAre("prefetch", "sort"));
  EXPECT_THAT(RemediesFor({.refill_latency = 200}), ElementsAre("prefetch", "sort", "huge_pages"));
  EXPECT_THAT(RemediesFor({.miss_latency = 0, .refill_latency = 200}),
              ElementsAre("huge_pages", "prefetch", "sort"));
}

TEST_F(AdviceTest, RefillsRankBesideMissesAndATwentiethIsTheLeast) {
  const Advice both = For({{}, {.function = "Glance", .miss_latency = 100, .refill_latency = 600}});
  ASSERT_EQ(both.findings.size(), 2);
  EXPECT_EQ(*both.findings[0].data.type, "Other");
  EXPECT_DOUBLE_EQ(both.findings[0].latency_share.value_or(0), 0.7);
  EXPECT_EQ(both.findings[0].ceiling, std::nullopt);
  EXPECT_EQ(For({{}, {.function = "Glance", .count = 10}}).findings.size(), 1);
  EXPECT_EQ(For({{}, {.function = "Glance", .count = 11}}).findings.size(), 2);
}

TEST_F(AdviceTest, AFewMissesAmongManyHitsAreNoFinding) {
  const Advice advice =
      For({{.count = 10, .miss_latency = 12}, {.count = 10000, .miss_latency = 0}});
  EXPECT_TRUE(advice.findings.empty());
  EXPECT_THAT(advice.verdict, HasSubstr("No one change"));
}

}  // namespace
}  // namespace pmukit::ibs::test
