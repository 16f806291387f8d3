// OpSample and FetchSample. Bits are written out here, apart from the declarations under test.

#include "gtest/gtest.h"
#include "pmukit/ibs/fetch_sample.h"
#include "pmukit/ibs/op_sample.h"
#include "pmukit/ibs/testing/capture_writer.h"

namespace pmukit::ibs {
namespace {

using enum Generation;
using std::nullopt;
using test::Payload;

constexpr uint64_t B(auto... bits) { return ((uint64_t{1} << bits) | ...); }

constexpr uint64_t kOpValid = B(17, 18);
constexpr uint64_t kLoad = B(0);
constexpr uint64_t kStore = B(1);
constexpr uint64_t kAddresses = B(17, 18);
constexpr uint64_t kMissedL2 = B(7, 20) | 300ULL << 32;

OpSample Op(Generation generation, uint64_t data3, uint64_t data2 = 0, uint64_t data = 0) {
  const std::string payload = Payload(
      UsualCaps(generation).raw(), {kOpValid, 0x401000, data, data2, data3, 0xd0, 0xe0, 0x402000});
  return OpSample::Decode(payload, Cpu::Exactly(generation)).value();
}

FetchSample Fetch(Generation generation, uint64_t ctl) {
  const std::string payload =
      Payload(UsualCaps(generation).raw(), {B(48, 49) | ctl, 0xa0, 0xb0, 33});
  return FetchSample::Decode(payload, Cpu::Exactly(generation)).value();
}

TEST(CpuTest, KnowsGenerationsByFamilyAndModel) {
  const std::tuple<int, int, Generation> cases[] = {
      {0x10, 4, kFam10h},  {0x15, 2, kFam15h},  {0x15, 0x65, kFam15hModel60h},
      {0x17, 1, kZen},     {0x18, 0, kZen},     {0x17, 0x31, kZen2},
      {0x19, 0x0f, kZen3}, {0x19, 0x10, kZen4}, {0x19, 0x21, kZen3Ryzen},
      {0x19, 0x61, kZen4}, {0x1a, 0x44, kZen5}, {0x1a, 0x50, kZen6},
      {0x1a, 0x70, kZen5}, {0x1a, 0xc0, kZen6}, {0x1a, 0xd0, kZen5},
      {0x1a, 0xd7, kZen5}, {0x1a, 0xd8, kZen6}, {0x1a, 0xef, kZen6},
      {0x1b, 0, kZen6}};
  for (const auto& [family, model, generation] : cases) {
    EXPECT_EQ(Cpu::FromId(family, model).generation(), generation) << family << " " << model;
  }
  EXPECT_EQ(Cpu::FromId(0xf, 0).generation(), nullopt);
}

TEST(CpuTest, TheCapsWordDecidesUnlessItIsOverridden) {
  EXPECT_EQ(Cpu().TraitsFor(Caps(0x3ff)).generation, kZen2);
  EXPECT_EQ(Cpu().TraitsFor(Caps(0x81bff)).generation, kZen5);
  EXPECT_EQ(Cpu::FromId(0x19, 0x11).TraitsFor(Caps(0x3ff)).caps, Caps(0x3ff));
  EXPECT_EQ(Cpu::Exactly(kZen4).TraitsFor(Caps(0x3ff)).caps, Caps(0xbff));
}

TEST(PayloadTest, IsRecognizedByItsCapsWordAndExactSize) {
  const auto recognize = [](uint32_t caps, size_t count) {
    return RecognizePayload(Payload(caps, std::vector<uint64_t>(count)));
  };
  EXPECT_EQ(recognize(0x1f, 3), Pmu::kFetch);
  EXPECT_EQ(recognize(0x3ff, 4), Pmu::kFetch);
  EXPECT_EQ(recognize(0x1f, 7), Pmu::kOp);
  EXPECT_EQ(recognize(0xbff, 8), Pmu::kOp);
  EXPECT_EQ(recognize(0x7ff, 9), Pmu::kOp);
  EXPECT_EQ(recognize(0xbff, 7), nullopt);
  EXPECT_EQ(recognize(0xbfe, 8), nullopt);
  EXPECT_EQ(RecognizePayload(""), nullopt);
}

TEST(PayloadTest, OptionalRegistersFollowTheCapsWord) {
  const OpRegisters op = OpRegisters::From(Payload(0x41f, {0, 0, 0, 0, 0, 0, 0, 1})).value();
  EXPECT_EQ(op.br_target, nullopt);
  EXPECT_EQ(op.data4, OpData4(1));
  EXPECT_EQ(FetchRegisters::From(Payload(0x3ff, {0, 0, 0})).value().extd_ctl, nullopt);
}

TEST(OpSampleTest, NeedsItsRegistersAndTheValidBit) {
  EXPECT_FALSE(OpSample::Decode(Payload(0xbff, {kOpValid, 0, 0, 0, 0, 0})));
  EXPECT_FALSE(OpSample::Decode(Payload(0xbff, {B(17), 0, 0, 0, 0, 0, 0, 0})));
  EXPECT_TRUE(OpSample::Decode(Payload(0xbff, {B(18), 0, 0, 0, 0, 0, 0})));
}

TEST(OpSampleTest, APlainOpHasNoStaleFields) {
  const OpSample op = Op(kZen6, ~(kLoad | kStore), ~0ULL, B(34, 35, 36, 39, 40) | 9 << 16 | 2);
  EXPECT_EQ(op.rip(), 0x401000);
  EXPECT_EQ(op.tag_to_retire(), 9);
  EXPECT_EQ(op.completion_to_retire(), 2);
  EXPECT_EQ(op.microcode(), true);
  EXPECT_FALSE(op.branch_taken() || op.branch_mispredicted() || op.branch_is_return() ||
               op.branch_fused() || op.branch_target());
  EXPECT_FALSE(op.software_prefetch() || op.misaligned() || op.locked() || op.uncacheable() ||
               op.write_combining() || op.streaming_store() || op.access_bytes() ||
               op.linear_address() || op.physical_address());
  EXPECT_FALSE(op.dc_miss() || op.l2_miss() || op.miss_joined_another() || op.open_misses() ||
               op.dc_miss_latency() || op.data_source() || op.remote_node() || op.remote_socket() ||
               op.line_state());
  EXPECT_FALSE(op.l1_tlb_miss() || op.l2_tlb_miss() || op.tlb_refill_latency() || op.page_size());
  EXPECT_EQ(Op(kZen4, 0, 0, B(38)).rip(), nullopt);
}

TEST(OpSampleTest, ABranch) {
  const OpSample op = Op(kZen4, 0, 0, B(35, 37, 39));
  EXPECT_EQ(op.branch_taken(), true);
  EXPECT_EQ(op.branch_mispredicted(), false);
  EXPECT_EQ(op.branch_is_return(), false);
  EXPECT_EQ(op.branch_fused(), true);
  EXPECT_EQ(op.branch_target(), 0x402000);
  EXPECT_EQ(Op(kFam10h, 0, 0, B(37)).branch_target(), nullopt);
}

TEST(OpSampleTest, ALoadFromRemoteDram) {
  const OpSample op =
      Op(kZen4, kLoad | kAddresses | kMissedL2 | B(8, 15) | 4 << 22 | 7 << 26, 0x13);
  EXPECT_EQ(op.dc_miss_latency(), 300);
  EXPECT_EQ(op.data_source(), DataSource::kDram);
  EXPECT_EQ(op.remote_node(), true);
  EXPECT_EQ(op.access_bytes(), 8);
  EXPECT_EQ(op.open_misses(), 7);
  EXPECT_EQ(op.misaligned(), true);
  EXPECT_EQ(op.locked(), true);
  EXPECT_EQ(op.linear_address(), 0xd0);
  EXPECT_EQ(op.physical_address(), 0xe0);
  EXPECT_FALSE(op.line_state() || op.remote_socket());
}

TEST(OpSampleTest, LatencyAndSourceNeedACacheableLoadThatMissed) {
  EXPECT_EQ(Op(kZen4, kLoad | kMissedL2 | B(21), 3).dc_miss_latency(), 300);
  for (const uint64_t data3 :
       {kStore | kMissedL2, (kLoad | kMissedL2) & ~B(7), kLoad | kMissedL2 | B(14)}) {
    EXPECT_FALSE(Op(kZen4, data3, 3).dc_miss_latency() || Op(kZen4, data3, 3).data_source());
  }
  EXPECT_EQ(Op(kZen4, kLoad | B(7), 3).data_source(), nullopt);
  const OpSample uncacheable = Op(kZen4, kLoad | kMissedL2 | B(14));
  EXPECT_FALSE(uncacheable.dc_miss() || uncacheable.l2_miss());
}

TEST(OpSampleTest, SourceCodesDependOnTheGeneration) {
  const auto source = [](Generation generation, uint64_t data2) {
    return Op(generation, kLoad | kMissedL2, data2).data_source();
  };
  EXPECT_EQ(source(kFam10h, 1), DataSource::kLocalL3);
  EXPECT_EQ(source(kZen2, 1), nullopt);
  EXPECT_EQ(source(kZen4, 1), DataSource::kLocalL3);
  EXPECT_EQ(source(kZen2, 2), DataSource::kLocalNodeCache);
  EXPECT_EQ(source(kZen4, 2), DataSource::kNearCcxCache);
  EXPECT_EQ(source(kZen2, 4), DataSource::kRemoteCache);
  EXPECT_EQ(source(kZen4, 4), nullopt);
  EXPECT_EQ(source(kZen4, 5), DataSource::kRemoteCache);
  EXPECT_EQ(source(kZen4, 6), DataSource::kLongLatencyDimm);
  EXPECT_EQ(source(kZen2, 0x47), DataSource::kIo);
  EXPECT_EQ(source(kZen4, 0x40), DataSource::kExtensionMemory);
  EXPECT_EQ(source(kZen4, 0x44), DataSource::kPeerAgentMemory);
}

TEST(OpSampleTest, TheFirstCoresHaveASourceButNoL2MissBit) {
  const OpSample op = Op(kFam10h, kLoad | B(7), 3);
  EXPECT_EQ(op.data_source(), DataSource::kDram);
  EXPECT_FALSE(op.l2_miss() || op.software_prefetch() || op.tlb_refill_latency() || op.microcode());
}

TEST(OpSampleTest, NoZen3HasALineState) {
  EXPECT_EQ(Op(kZen2, kLoad | kMissedL2, 0x02).line_state(), LineState::kModified);
  EXPECT_EQ(Op(kZen4, kLoad | kMissedL2, 0x25).line_state(), LineState::kOwned);
  EXPECT_EQ(Op(kZen3, kLoad | kMissedL2, 2).line_state(), nullopt);
  EXPECT_EQ(Op(kZen3Ryzen, kLoad | kMissedL2, 2).line_state(), nullopt);
}

TEST(OpSampleTest, Erratum1293) {
  for (const uint64_t cause : {B(16), B(21)}) {
    const OpSample op = Op(kZen3, kLoad | kMissedL2 | cause, 0x13);
    EXPECT_FALSE(op.l2_miss() || op.open_misses() || op.data_source() || op.remote_node());
    EXPECT_EQ(op.dc_miss_latency(), 300);
    EXPECT_EQ(Op(kZen3Ryzen, kLoad | kMissedL2 | cause, 3).data_source(), DataSource::kDram);
  }
  EXPECT_EQ(Op(kZen3, kLoad | kMissedL2, 3).data_source(), DataSource::kDram);
}

TEST(OpSampleTest, Erratum718) {
  const OpSample op = Op(kFam15h, kLoad | kAddresses | B(2, 3, 6));
  EXPECT_EQ(op.l1_tlb_miss(), true);
  EXPECT_FALSE(op.l2_tlb_miss() || op.page_size());
  EXPECT_EQ(Op(kFam15hModel30h, kLoad | kAddresses | B(2, 3, 6)).l2_tlb_miss(), true);
}

TEST(OpSampleTest, NewerCoresNeedBothAddressesToBeValid) {
  const uint64_t refill = kLoad | B(2) | 40ULL << 48;
  EXPECT_EQ(Op(kZen2, refill).tlb_refill_latency(), 40);
  EXPECT_EQ(Op(kZen4, refill | B(17)).tlb_refill_latency(), nullopt);
  EXPECT_EQ(Op(kZen4, refill | B(17)).l1_tlb_miss(), true);
  EXPECT_EQ(Op(kZen5, refill | B(17)).l1_tlb_miss(), nullopt);
  EXPECT_EQ(Op(kZen2, kLoad | B(18)).physical_address(), 0xe0);
  EXPECT_EQ(Op(kZen4, kLoad | B(18)).physical_address(), nullopt);
  const std::string hidden = Payload(0xbff, {kOpValid, 0, 0, 0, kLoad | kAddresses, 0xd0, 0, 0});
  EXPECT_EQ(OpSample::Decode(hidden).value().physical_address(), nullopt);
}

TEST(OpSampleTest, PageSizes) {
  EXPECT_EQ(Op(kZen4, kLoad | kAddresses).page_size(), PageSize::k4K);
  EXPECT_EQ(Op(kZen4, kLoad | kAddresses | B(4)).page_size(), PageSize::k2M);
  EXPECT_EQ(Op(kZen4, kLoad | kAddresses | B(2, 19)).page_size(), PageSize::k1G);
  EXPECT_EQ(Op(kZen5, kLoad | kAddresses | B(2, 19)).page_size(), PageSize::k4K);
  EXPECT_EQ(Op(kZen5, kLoad | kAddresses | B(5)).page_size(), PageSize::k1G);
  EXPECT_EQ(Op(kZen5, kLoad | kAddresses | B(4, 5)).page_size(), nullopt);
}

TEST(OpSampleTest, Zen6Fields) {
  EXPECT_EQ(Op(kZen6, kStore, B(8)).streaming_store(), true);
  EXPECT_EQ(Op(kZen5, kStore, B(8)).streaming_store(), nullopt);
  EXPECT_EQ(Op(kZen6, kLoad | kMissedL2, B(9) | 3).remote_socket(), true);
}

TEST(FetchSampleTest, AFetchThatMissedEverything) {
  const FetchSample fetch = Fetch(kZen4, 250ULL << 32 | B(50, 51, 52, 53, 55, 58, 60, 61));
  EXPECT_EQ(fetch.latency(), 250);
  EXPECT_EQ(fetch.linear_address(), 0xa0);
  EXPECT_EQ(fetch.physical_address(), 0xb0);
  EXPECT_EQ(fetch.page_size(), PageSize::k2M);
  EXPECT_EQ(fetch.tlb_refill_latency(), 33);
  EXPECT_EQ(fetch.l2_tlb_miss(), false);
  for (const auto miss : {fetch.op_cache_miss(), fetch.ic_miss(), fetch.l2_miss(), fetch.l3_miss(),
                          fetch.l1_tlb_miss()}) {
    EXPECT_EQ(miss, true);
  }
}

TEST(FetchSampleTest, StaleAndMissingFieldsAreAbsent) {
  const FetchSample fetch = Fetch(kZen2, B(53, 58, 60, 61));
  EXPECT_FALSE(fetch.completed() || fetch.l2_miss() || fetch.page_size() ||
               fetch.physical_address() || fetch.op_cache_miss() || fetch.l3_miss());
  EXPECT_EQ(Fetch(kFam10h, B(50)).l2_miss(), nullopt);
  EXPECT_EQ(Fetch(kFam10h, B(50)).tlb_refill_latency(), nullopt);
  EXPECT_FALSE(FetchSample::Decode(Payload(0x3ff, {B(48), 1, 1, 1})));
  EXPECT_FALSE(FetchSample::Decode(Payload(0x3ff, std::vector<uint64_t>(8, ~0ULL))));
}

TEST(FetchSampleTest, Zen6MeasuresOnlyTranslatedFetches) {
  const FetchSample fetch = Fetch(kZen6, B(50));
  EXPECT_FALSE(fetch.latency() || fetch.ic_miss() || fetch.l2_miss() || fetch.l3_miss() ||
               fetch.op_cache_miss() || fetch.l1_tlb_miss() || fetch.tlb_refill_latency());
  EXPECT_EQ(Fetch(kZen5, B(50)).latency(), 0);
}

TEST(FetchSampleTest, Erratum1197) {
  const std::string payload = Payload(0x3ff, {B(48, 49), 0, 0, 0});
  EXPECT_FALSE(FetchSample::Decode(payload, Cpu::FromId(0x19, 1)));
  EXPECT_TRUE(FetchSample::Decode(payload, Cpu::FromId(0x19, 0x21)));
}

TEST(FetchSampleTest, Erratum1238) {
  EXPECT_EQ(Fetch(kZen3, B(51)).ic_miss(), nullopt);
  EXPECT_EQ(Fetch(kZen3Ryzen, B(51)).ic_miss(), true);
}

TEST(FetchSampleTest, Erratum1347) {
  EXPECT_EQ(Fetch(kZen3, B(52, 53)).page_size(), PageSize::k16K);
  EXPECT_EQ(Fetch(kZen3, B(52, 53, 54)).page_size(), PageSize::k1G);
  EXPECT_EQ(Fetch(kZen2, B(52, 53, 54)).page_size(), nullopt);
}

}  // namespace
}  // namespace pmukit::ibs
