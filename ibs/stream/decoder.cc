#include "pmukit/ibs/stream/decoder.h"

#include "pmukit/ibs/fetch_sample.h"
#include "pmukit/ibs/op_sample.h"
#include "pmukit/ibs/perfdata/sample.h"
#include "pmukit/ibs/stream/data_src.h"

namespace pmukit::ibs::internal {
namespace {

constexpr uint32_t kAccessViews = BitOf(View::kMemory) | BitOf(View::kSharing);

void Set(Facts& facts, Flag flag, std::optional<bool> value) {
  facts.known |= value.has_value() ? BitOf(flag) : 0;
  facts.flags |= value.value_or(false) ? BitOf(flag) : 0;
}

void Set(Facts& facts, Latency latency, std::optional<uint32_t> value) {
  facts.timed |= value.has_value() ? BitOf(latency) : 0;
  facts.latencies[static_cast<size_t>(latency)] = value.value_or(0);
}

void Set(Facts& facts, Caveat caveat, bool applies) {
  facts.caveats |= applies ? BitOf(caveat) : 0;
}

Level LevelOf(const OpSample& op) {
  if (op.uncacheable() == true) {
    return op.is_load() && DataSourceOf(op.registers().data2, op.traits()) == DataSource::kIo
               ? Level::kIo
               : Level::kUncached;
  }
  if (op.dc_miss() == false) return Level::kL1;
  if (op.l2_miss() == false) return Level::kL2;
  const Level without_source =
      op.miss_joined_another() == true ? Level::kMissBuffer : Level::kUnknown;
  const std::optional<DataSource> source = op.data_source();
  if (!source) return without_source;
  const Level by_source[] = {Level::kL3,
                             Level::kLocalCache,
                             Level::kPeerCache,
                             Level::kRemoteCache,
                             op.remote_node() == true ? Level::kRemoteDram : Level::kLocalDram,
                             Level::kLongLatencyDimm,
                             Level::kIo,
                             Level::kExtensionMemory,
                             without_source};
  return by_source[static_cast<size_t>(*source)];
}

// Nothing waits for a software prefetch.
std::optional<uint32_t> WaitOf(const OpSample& op) {
  return op.software_prefetch() == true ? std::nullopt : op.dc_miss_latency();
}

void AddAccess(const OpSample& op, Facts& facts) {
  facts.views |= kAccessViews | (op.l1_tlb_miss().has_value() ? BitOf(View::kTlb) : 0);
  facts.level = LevelOf(op);
  facts.bytes = op.access_bytes().value_or(0);
  facts.address = op.linear_address().value_or(0);
  Set(facts, Flag::kLoad, op.is_load());
  Set(facts, Flag::kStore, op.is_store());
  Set(facts, Flag::kDcMiss, op.dc_miss());
  Set(facts, Flag::kHitModified, When(op.is_load(), op.line_state() == LineState::kModified));
  Set(facts, Flag::kLocked, op.locked());
  Set(facts, Flag::kMisaligned, op.misaligned());
  Set(facts, Latency::kDcMiss, WaitOf(op));
  Set(facts, Caveat::kMissedPrefetch, op.software_prefetch() == true && op.dc_miss_latency());
  Set(facts, Caveat::kHitModifiedInOwnL3,
      facts.Is(Flag::kHitModified) && facts.level == Level::kL3);
  Set(facts, Caveat::kNoTranslation,
      op.linear_address() && !op.registers().data3.Get<"DcPhyAddrValid">());
  Set(facts, Flag::kL1TlbMiss, op.l1_tlb_miss());
  Set(facts, Flag::kL2TlbMiss, op.l2_tlb_miss());
  if (op.l1_tlb_miss() == true && op.software_prefetch() != true) {
    Set(facts, Latency::kTlbRefill, op.tlb_refill_latency());
  }
  if (const std::optional<PageSize> size = op.page_size()) {
    Set(facts, Flag::kPage4K, size == PageSize::k4K);
    Set(facts, Flag::kPage2M, size == PageSize::k2M);
    Set(facts, Flag::kPage1G, size == PageSize::k1G);
  }
}

void AddOp(const OpSample& op, Facts& facts) {
  facts.views |= BitOf(View::kOps) | (op.is_branch() ? BitOf(View::kBranches) : 0);
  facts.has_stray_ip = !op.rip();
  Set(facts, Latency::kTagToRetire, op.tag_to_retire());
  Set(facts, Latency::kCompletionToRetire, op.completion_to_retire());
  Set(facts, Flag::kMicrocode, op.microcode());
  Set(facts, Flag::kMispredicted, op.branch_mispredicted());
  Set(facts, Flag::kTaken, op.branch_taken());
  Set(facts, Flag::kReturn, op.branch_is_return());
  if (op.is_load() || op.is_store()) AddAccess(op, facts);
}

void AddFetch(const FetchSample& fetch, Facts& facts) {
  facts.views |= BitOf(View::kFetch);
  Set(facts, Caveat::kKilledFetch, fetch.killed());
  Set(facts, Latency::kFetch, fetch.latency());
  Set(facts, Flag::kOpCacheMiss, fetch.op_cache_miss());
  Set(facts, Flag::kIcMiss, fetch.ic_miss());
  Set(facts, Flag::kFetchL2Miss, fetch.l2_miss());
  Set(facts, Flag::kFetchL3Miss, fetch.l3_miss());
  Set(facts, Flag::kL1ItlbMiss, fetch.l1_tlb_miss());
  Set(facts, Flag::kL2ItlbMiss, fetch.l2_tlb_miss());
  if (fetch.l1_tlb_miss() == true) Set(facts, Latency::kItlbRefill, fetch.tlb_refill_latency());
}

[[gnu::noinline]] void AddSummary(const RawSample& raw, Cpu cpu, Facts& facts) {
  const perfdata::Sample sample(*raw.record);
  const bool is_amd = raw.pmu || cpu.generation();
  const DataSrc source(sample.Word(perfdata::SampleField::kDataSrc).value_or(0));
  facts.address = sample.addr().value_or(0);
  if (!source.is_load() && !source.is_store()) return;
  facts.views |= kAccessViews | (source.l2_tlb_miss().has_value() ? BitOf(View::kTlb) : 0);
  facts.level = source.level();
  // Linux names every hit of IBS, so there a level is unknown only after a miss.
  const std::optional<bool> missed =
      is_amd && facts.level == Level::kUnknown ? true : source.missed_l1();
  Set(facts, Flag::kLoad, source.is_load());
  Set(facts, Flag::kStore, source.is_store());
  Set(facts, Flag::kDcMiss, missed);
  Set(facts, Flag::kHitModified, When(source.is_load(), source.hit_modified()));
  Set(facts, Caveat::kHitModifiedInOwnL3,
      is_amd && facts.Is(Flag::kHitModified) && facts.level == Level::kL3);
  Set(facts, Flag::kLocked, source.locked());
  Set(facts, Flag::kL1TlbMiss,
      is_amd ? source.l1_tlb_miss() : std::nullopt);  // Others do not say which TLB hit.
  Set(facts, Flag::kL2TlbMiss, source.l2_tlb_miss());
  // In either form of the weight, the low half is the latency.
  const std::optional<uint64_t> weight = sample.Word(perfdata::SampleField::kWeight);
  if (weight && missed == true && source.is_load() && !source.is_prefetch()) {
    Set(facts, Latency::kDcMiss, static_cast<uint32_t>(*weight));
  }
}

}  // namespace

[[gnu::flatten]] Facts FactsOf(const RawSample& sample, Cpu cpu) {
  Facts facts;
  if (sample.payload.empty()) {
    AddSummary(sample, cpu, facts);
    const bool is_of_op = sample.pmu == Pmu::kOp || (cpu.generation() && facts.IsIn(View::kMemory));
    facts.has_stray_ip = is_of_op && (sample.record->misc() & PERF_RECORD_MISC_EXACT_IP) == 0;
  } else if (sample.pmu == Pmu::kOp) {
    if (std::optional<OpSample> op = OpSample::Decode(sample.payload, cpu)) AddOp(*op, facts);
  } else if (std::optional<FetchSample> fetch = FetchSample::Decode(sample.payload, cpu)) {
    AddFetch(*fetch, facts);
  }
  return facts;
}

[[gnu::flatten]] uint32_t MissLatencyOf(const RawSample& sample, Cpu cpu) {
  if (sample.payload.empty()) {
    if (!sample.record->event->layout.Has(perfdata::SampleField::kWeight)) return 0;
    Facts facts;
    AddSummary(sample, cpu, facts);
    return facts.Get(Latency::kDcMiss).value_or(0);
  }
  if (sample.pmu != Pmu::kOp) return 0;
  std::optional<OpSample> op = OpSample::Decode(sample.payload, cpu);
  return op ? WaitOf(*op).value_or(0) : 0;
}

}  // namespace pmukit::ibs::internal
