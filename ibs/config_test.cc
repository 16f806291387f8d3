#include "pmukit/ibs/config.h"

#include <random>

#include "gtest/gtest.h"
#include "pmukit/common/base/test_status.h"
#include "pmukit/common/registers/codec.h"
#include "pmukit/ibs/family.h"
#include "pmukit/ibs/perf_event.h"

namespace pmukit::ibs {
namespace {

using enum Generation;
constexpr Pmu kFetch = Pmu::kFetch;

static_assert(Pack({.period = 100000}, kZen4)->control == 0x2186a);

std::string Refused(const Request& request, Generation generation) {
  const auto config = Pack(request, generation);
  return config.ok() ? "OK" : ErrorOf(ToStatus(config.refusal()));
}

TEST(ConfigTest, SplitsALongOpPeriodOverTwoPieces) {
  // 10,000,000 is 0x989680: 0x9 in bits 26:20, 0x8968 in bits 15:0. En is bit 17, CntCtl 19.
  const Config config = *Pack({.period = 10'000'015, .cnt_ctl = true}, kZen2);
  EXPECT_EQ(config.request.period, 10'000'000);
  EXPECT_EQ(config.control, 0x9a8968);
  EXPECT_EQ(config.config, 1 << 19);
  EXPECT_EQ(PerfRecordCommand(config),
            "perf record -a -e ibs_op/cnt_ctl=1/ -c 10000000 --raw-samples -- sleep 10");
}

TEST(ConfigTest, APeriodBeyondTheCounterKeepsItsValue) {
  EXPECT_EQ(Pack({.period = 1 << 30}, kZen4)->max_count, 0x7fffff0);
  EXPECT_EQ(Pack({.period = 1 << 30}, kFam10h)->control, 0x2ffff);
  EXPECT_EQ(Pack({kFetch, 1 << 30}, kZen4)->max_count, 0xffff0);
  EXPECT_EQ(ToAttr(*Pack({kFetch, 1 << 30}, kZen4), 10).sample_period, 1 << 30);
}

TEST(ConfigTest, OnlyZen5TiesLoadLatencyToL3Misses) {
  // 300 / 128 - 1 = 1 in bits 62:59, and LdLatEn in 63.
  EXPECT_EQ(Pack({.period = 160, .ldlat = 300}, kZen5)->control, 0x880000000003000a);
  EXPECT_EQ(Pack({.period = 160, .ldlat = 2048}, kZen6)->control, 0xf80000000002000a);
  EXPECT_EQ(Pack({.period = 160, .ldlat = 300}, kZen5)->config, 0);
  EXPECT_EQ(Pack({.period = 160, .ldlat = 300}, kZen5)->config1, 300);
}

TEST(ConfigTest, PacksFetchOptions) {
  const Config config = *Pack(
      {.pmu = kFetch, .period = 32, .rand_en = true, .l3missonly = true, .fetchlat = 700}, kZen6);
  EXPECT_EQ(config.config, 1ULL << 57 | 1ULL << 59);
  EXPECT_EQ(config.control, config.config | 1ULL << 48 | 2);
  EXPECT_EQ(config.control2, 5 << 1);
  EXPECT_EQ(PerfEventName(config), "ibs_fetch/rand_en=1,l3missonly=1,fetchlat=700/");
}

TEST(ConfigTest, ExcludesInSoftwareBeforeZen6) {
  const Request user_only = {.period = 160, .exclude_kernel = true};
  EXPECT_EQ(Pack(user_only, kZen5)->config2, 1);
  EXPECT_EQ(PerfEventName(*Pack(user_only, kZen5)), "ibs_op/swfilt=1/u");
  EXPECT_EQ(PerfEventName(*Pack(user_only, kZen6)), "ibs_op//u");
  EXPECT_EQ(Pack(user_only, kZen6)->control2, 1 << 2);
  EXPECT_EQ(Pack({.pmu = kFetch, .period = 16, .exclude_user = true}, kZen6)->control2, 1 << 6);
}

TEST(ConfigTest, RefusesWithTheReason) {
  EXPECT_TRUE(
      Refused({.period = 143}, kZen4).starts_with("the period of ibs_op must be at least 144"));
  EXPECT_TRUE(
      Refused({kFetch, 15}, kZen4).starts_with("the period of ibs_fetch must be at least 16"));
  EXPECT_TRUE(Refused({.period = 1ULL << 63}, kZen4).starts_with("the period must be below 2^63"));
  EXPECT_EQ(Refused({.period = 144, .l3missonly = true}, kZen3),
            "zen3 has no l3missonly; it needs zen4 or later");
  EXPECT_EQ(Refused({.period = 144, .ldlat = 128}, kZen4),
            "zen4 has no ldlat; it needs zen5 or later");
  EXPECT_EQ(Refused({.period = 144, .strmst = true}, kZen5),
            "zen5 has no strmst; it needs zen6 or later");
  EXPECT_EQ(Refused({.period = 144, .rand_en = true}, kZen4),
            "rand_en is an option of ibs_fetch, not of ibs_op");
  EXPECT_EQ(Refused({.period = 144, .ldlat = 127}, kZen5), "ldlat must be from 128 to 2048 cycles");
  EXPECT_EQ(Refused({.pmu = kFetch, .period = 16, .fetchlat = 1921}, kZen6),
            "fetchlat must be from 128 to 1920 cycles");
  EXPECT_NE(Refused({.period = 144, .exclude_user = true, .exclude_kernel = true}, kZen6), "OK");
}

TEST(ConfigTest, ExplainsPeriodsInConfigAndForwardedEvents) {
  perf_event_attr attr = {};
  attr.type = 11;
  attr.config = 0x186a;
  EXPECT_EQ(ExplainAttr(attr, Pmu::kOp), Request{.period = 100000});
  attr.type = PERF_TYPE_RAW;
  attr.config = 0xc1;
  EXPECT_EQ(ExplainAttr(attr, Pmu::kOp), Request{.cnt_ctl = true});
}

Request RandomRequest(std::mt19937_64& random) {
  const auto rarely = [&] { return random() % 6 == 0; };
  const auto latency = [&] { return rarely() ? std::optional(random() % 2200) : std::nullopt; };
  return {random() % 2 == 0 ? Pmu::kOp : kFetch,
          random() >> (30 + random() % 30),
          rarely(),
          rarely(),
          rarely(),
          rarely(),
          latency(),
          latency(),
          rarely(),
          rarely()};
}

TEST(ConfigTest, WhatIsPackedExplainsBackAndSetsOnlyBitsThatTheCpuHas) {
  const RegisterFamily* const families[] = {&Family()};
  std::mt19937_64 random(1);
  int packed = 0;
  for (int trial = 0; trial < 20000; ++trial) {
    Request request = RandomRequest(random);
    const auto generation = static_cast<Generation>(random() % Family().generations.size());
    const auto config = Pack(request, generation);
    if (!config.ok()) continue;
    ++packed;
    request.period &= ~uint64_t{15};
    ASSERT_EQ(ExplainAttr(ToAttr(*config, 11), request.pmu), request) << trial;

    const RegisterLayout layout = Must(
        FindRegister(families, request.pmu == kFetch ? "fetch_ctl" : "op_ctl", NameOf(generation)));
    ASSERT_EQ(UnownedBits(layout, config->control), 0) << trial;
    ASSERT_EQ(FieldsOf(layout).front().ValueIn(config->control), config->max_count) << trial;
  }
  EXPECT_GT(packed, 5000);
}

}  // namespace
}  // namespace pmukit::ibs
