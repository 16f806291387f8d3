#include "pmukit/aie/plan.h"

#include <random>
#include <set>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "pmukit/aie/metric_sets.h"
#include "pmukit/aie/names.h"
#include "pmukit/aie/results/test_results.h"
#include "pmukit/aie/selection.h"
#include "pmukit/aie/setup.h"
#include "pmukit/aie/tile_plan.h"
#include "pmukit/common/base/test_allocations.h"

namespace pmukit::aie::test {
namespace {

using enum Device;
using testing::Contains;
using testing::HasSubstr;
using testing::IsSupersetOf;
using Words = std::vector<std::pair<uint32_t, uint32_t>>;

Words WritesOf(const std::vector<std::string>& texts, int columns = 1, Device device = kAie2ps) {
  Words words;
  for (const Write& write : PlanOf(texts, columns, device).writes) {
    if (write.purpose != Write::Purpose::kZeroCounter) {
      words.emplace_back(write.address, write.value);
    }
  }
  return words;
}

std::string Refused(std::string_view text, const Array& array = {}) {
  const absl::StatusOr<Selection> selection = ParseSelection(text, array.device);
  return selection.ok() ? ErrorOf(MakePlan(array, {&*selection, 1})) : ErrorOf(selection);
}

TEST(PlanTest, SlotsGoToPortsAndEventsFollowSlots) {
  // MM2S is slave ports 5 and 9, and S2MM master (0x20) ports 3 and 5. Running is 0x86 + 4 * slot.
  EXPECT_EQ(WritesOf({"peak_read_bandwidth"}),
            (Words{{0x3ff00, 0x905}, {0x31000, 0x87878686}, {0x3100c, 0x8b8b8a8a}}));
  EXPECT_EQ(WritesOf({"peak_write_bandwidth"}).front().second, 0x2523);
  EXPECT_EQ(WritesOf({"ddr_bandwidth"}),
            (Words{{0x3ff00, 0x25230905}, {0x31000, 0x8a8a8686}, {0x3100c, 0x92928e8e}}));
  EXPECT_EQ(WritesOf({"detailed_ddr_write_bandwidth:1"}),
            (Words{{0x3ff00, 0x25}, {0x31000, 0x1b1b8686}, {0x3100c, 0x23231f1f}}));
}

TEST(PlanTest, OlderDevicesHaveOtherPortsEventsAndAddresses) {
  EXPECT_EQ(WritesOf({"1:s2mm0.running,s2mm0.stalled"}, 2, kAie2p),
            (Words{{0x203ff00, 0x24}, {0x2031000, 0x4f4f4e4e}}));
  EXPECT_EQ(WritesOf({"1:peak_read_bandwidth:1"}, 2, kAie1),
            (Words{{0x83ff00, 0x0a}, {0x831000, 0x4c4c4b4b}}));
}

TEST(PlanTest, SetsAddUpAndShareWhatTheyCan) {
  EXPECT_EQ(WritesOf({"peak_read_bandwidth", "ddr_bandwidth"}), (Words{{0x3ff00, 0x25230905},
                                                                       {0x31000, 0x87878686},
                                                                       {0x3100c, 0x8b8b8a8a},
                                                                       {0x31014, 0x92928e8e}}));
  EXPECT_THAT(WritesOf({"0:1:peak_read_bandwidth", " 2 : Peak_Write_Bandwidth"}, 4),
              IsSupersetOf(Words{{0x203ff00, 0x905}, {0x403ff00, 0x2523}}));
}

TEST(PlanTest, AMemoryTileSelectsTheChannelsOfItsDmaEvents) {
  // Slot 0 is master port 4. Events 37, 41 and 33 are those of S2MM's selector 0.
  EXPECT_EQ(
      WritesOf({"{0,1}:memory_tile.input_throughputs:4"}),
      (Words{{0x2a06a0, 4}, {0x2b0f00, 0x24}, {0x291000, 0x25255050}, {0x291004, 0x21212929}}));
}

TEST(PlanTest, ACoreKeepsItsScrubbingCounterIfItCan) {
  EXPECT_EQ(PlanOf({"compute_io_bound"}, 8).counters.size(), 6);
  EXPECT_THAT(WritesOf({"compute_io_bound"}),
              IsSupersetOf(Words{{0x337504, 0x16161515}, {0x311000, 0x7a7a7777}, {0x33404c, 24}}));
  const Plan three = PlanOf({"{0,0}:vector,load,store"});
  EXPECT_THAT(three.writes, Contains(testing::FieldsAre(0x337500, 0x25250000, 0xffff0000,
                                                        Module::kCore, testing::_, 0)));
  const Plan four = PlanOf({"{0,0}:stalls"});
  EXPECT_THAT(Describe(four, four.writes.at(4)), HasSubstr("no longer scrubs ECC"));
}

TEST(PlanTest, RefusesNamingTheLimit) {
  EXPECT_THAT(Refused("ddr_bandwidth", Array::Usual(kAie2)),
              HasSubstr("of aie2 has only 2 counters"));
  EXPECT_THAT(Refused("detailed_ddr_read_bandwidth:2"), HasSubstr("channels 0 to 1"));
  EXPECT_THAT(Refused("mm2s0.stream_starvation"), HasSubstr("no such event"));
  EXPECT_THAT(Refused("mm2s0.dma_activity,mm2s1.dma_activity"), HasSubstr("only 1 channel"));
  EXPECT_THAT(Refused("memory_tile.mm2s0.lock,memory_tile.mm2s1.lock,memory_tile.mm2s2.lock"),
              HasSubstr("only 2 channels"));
  EXPECT_THAT(Refused("1:ddr_bandwidth"), HasSubstr("not among the array's 0 to 0"));
  EXPECT_THAT(Refused("input_channels", Array::Usual(kAie1)), HasSubstr("no memory_tile rows"));
  EXPECT_THAT(Refused("ddr_bandwidth", {.columns = 129}), HasSubstr("1 to 128 columns"));
}

TEST(PlanTest, RefusesBadNames) {
  EXPECT_THAT(Refused("floating_point"), HasSubstr("floating_point cannot be planned"));
  EXPECT_THAT(Refused("ddr_bandwith"), HasSubstr("did you mean ddr_bandwidth?"));
  EXPECT_THAT(Refused("input_throughputs"),
              HasSubstr("interface.input_throughputs, memory_tile.input_throughputs"));
  EXPECT_THAT(Refused("running"), HasSubstr("needs a channel"));
  EXPECT_THAT(Refused("mm2s0.runing"), HasSubstr("did you mean running?"));
  EXPECT_THAT(Refused("0:1:2:packets"), HasSubstr("not of the form"));
}

// Returns whether the metrics could be planned.
bool ExplainsBack(const Array& array, const std::vector<Metric>& metrics) {
  const Selection selection = {metrics, {{array.columns - 1, 0}, {array.columns - 1, 0}}};
  const absl::StatusOr<Plan> plan = MakePlan(array, {&selection, 1});
  if (!plan.ok()) return false;
  Setup setup(array);
  for (const Write& write : plan->writes) {
    EXPECT_TRUE(setup.IsKnownRegister(write.address)) << write.address;
    setup.Write(write.address, write.value, write.mask);
  }
  std::set<Metric> measured;
  for (const Counter& counter : plan->counters) {
    const Metric metric =
        setup.Measure(setup.CounterAt(ReadAddressOf(array.device, counter)).value()).metric.value();
    EXPECT_EQ(NameOf(metric), NameOf(counter.metric));
    measured.insert(Must(ParseMetric(NameOf(metric))));
  }
  EXPECT_EQ(measured, std::set<Metric>(metrics.begin(), metrics.end()));
  return true;
}

TEST(PlanTest, EverySetExplainsBack) {
  for (const Device device : {kAie1, kAie2, kAie2p, kAie2ps}) {
    for (const MetricSet& set : AllMetricSets()) {
      for (const std::optional<int> channel :
           {std::optional<int>(), std::optional(1), std::optional(5)}) {
        const auto metrics = MetricsOf(set, device, channel);
        const bool planned = metrics.ok() && ExplainsBack(Array::Usual(device, 3), *metrics);
        EXPECT_TRUE(planned || device != kAie2ps || channel || set.metrics.empty()) << set.name;
      }
    }
  }
}

TEST(PlanTest, PlanningATileAllocatesNothing) {
  const std::vector<Metric> metrics = Must(MetricsOf(AllMetricSets()[0], kAie2ps));
  TilePlan plan;
  const uint64_t before = AllocationsSoFar();
  EXPECT_FALSE(plan.Make(kAie2ps, {3, 0}, metrics));
  EXPECT_EQ(AllocationsSoFar(), before);
}

TEST(PlanTest, RandomListsExplainBack) {
  std::mt19937 random(1);
  int planned = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    const Array array =
        Array::Usual(static_cast<Device>(random() % 4), static_cast<int>(1 + (random() % 100)));
    std::vector<Metric> metrics;
    for (int tries = 0; tries < 30; ++tries) {
      Metric& metric = metrics.emplace_back(static_cast<Module>(random() % 4),
                                            AllSignals()[random() % AllSignals().size()]);
      if (IsOfChannel(metric.signal)) {
        metric.direction = static_cast<Direction>(random() % 2);
        metric.channel = random() % 2 == 0 ? random() % 2 : random() % 6;
      }
      if (ExplainsBack(array, metrics)) {
        ++planned;
      } else {
        metrics.pop_back();
      }
    }
  }
  EXPECT_GT(planned, 10000);
}

}  // namespace
}  // namespace pmukit::aie::test
