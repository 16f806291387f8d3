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

// In AMD's driver, bits 20 to 23 are MM2S's stream backpressure and memory starvation, by channel.
// Bits 12 and 13 are S2MM's lock stalls, and 18 and 19 its memory backpressure.
TEST(PlanTest, TheDmaGroupHasTheMaskOfItsOwnDirection) {
  EXPECT_THAT(WritesOf({"interface.input_throughputs"}),
              Contains(testing::Pair(0x34504, 1 << 20 | 1 << 22)));
  EXPECT_THAT(WritesOf({"interface.input_throughputs:1"}),
              Contains(testing::Pair(0x34504, 1 << 21 | 1 << 23)));
  EXPECT_THAT(WritesOf({"interface.output_throughputs"}),
              Contains(testing::Pair(0x34504, 1 << 12 | 1 << 18)));
  EXPECT_THAT(WritesOf({"interface.output_throughputs:1"}),
              Contains(testing::Pair(0x34504, 1 << 13 | 1 << 19)));
}

// The event numbers are aie-codegen's. A core's row is 4 higher in its address.
TEST(PlanTest, Aie4HasItsOwnRegistersAndEvents) {
  // Running is 172 + 4 * slot. S2MM 1 is master port 2.
  EXPECT_EQ(WritesOf({"ddr_bandwidth"}, 1, kAie4),
            (Words{{0x8250, 0x22200100}, {0x4000, 0xb0b0acac}, {0x4004, 0xb8b8b4b4}}));
  // S2MM 1 has the lock stall 68, stream starvation 76 and memory backpressure 84.
  EXPECT_EQ(WritesOf({"detailed_ddr_write_bandwidth:1"}, 1, kAie4),
            (Words{{0x8250, 0x22}, {0x4000, 0x4444acac}, {0x4004, 0x54544c4c}}));
  // MM2S 3 has the lock stall 73, memory starvation 89 and stream backpressure 81.
  EXPECT_EQ(WritesOf({"detailed_ddr_read_bandwidth:3"}, 1, kAie4),
            (Words{{0x8250, 0x03}, {0x4000, 0x4949acac}, {0x4004, 0x51515959}}));
  // S2MM's lock stalls are 167 and 168, in the core.
  EXPECT_EQ(WritesOf({"{0,1}:dma_stalls_s2mm"}, 1, kAie4), (Words{{0x7a2504, 0xa8a8a7a7}}));
  const Array array = Array::Usual(kAie4);
  EXPECT_THAT(Refused("input_channels", array), HasSubstr("their registers are not public"));
  EXPECT_THAT(Refused("heat_map", array), HasSubstr("core.program_flow: aie4 has no such event"));
  EXPECT_THAT(Refused("s2mm2.running", array), HasSubstr("channels 0 to 1"));
  EXPECT_THAT(Refused("core.s2mm0.lock_starvation,core.s2mm0.lock_backpressure", array),
              HasSubstr("combo events"));
}

TEST(PlanTest, TraceSetsWatchTheTracePorts) {
  // They follow 23 slaves in a core tile (25 on AIE1), and 17 in a memory tile.
  EXPECT_THAT(WritesOf({"{0,0}:aie_trace"}), Contains(testing::Pair(0x33ff00, 24 | 23 << 8)));
  EXPECT_THAT(WritesOf({"{0,0}:aie_trace"}, 1, kAie1),
              Contains(testing::Pair(0x7ff00, 26 | 25 << 8)));
  EXPECT_THAT(WritesOf({"{0,0}:mem_trace"}), Contains(testing::Pair(0x1b0f00, 17)));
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
  EXPECT_THAT(Refused("plio_read_bandwidth"), HasSubstr("plio_read_bandwidth cannot be planned"));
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
    EXPECT_TRUE(aie::internal::IsCountingRegister(setup.array(), write.address)) << write.address;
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
  for (const Device device : internal::kAllDevices) {
    for (const MetricSet& set : AllMetricSets()) {
      for (const std::optional<int> channel :
           {std::optional<int>(), std::optional(1), std::optional(5)}) {
        const auto metrics = MetricsOf(set, device, channel);
        const bool planned = metrics.ok() && ExplainsBack(Array::Usual(device, 3), *metrics);
        EXPECT_TRUE(planned || device != kAie2ps || channel || set.recipe.metrics.empty())
            << set.name;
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
        Array::Usual(static_cast<Device>(random() % 5), static_cast<int>(1 + (random() % 100)));
    std::vector<Metric> metrics;
    for (int tries = 0; tries < 30; ++tries) {
      Metric& metric = metrics.emplace_back(
          static_cast<Module>(random() % 4),
          AllSignals()[random() % (tries % 2 == 0 ? 16 : AllSignals().size())]);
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
