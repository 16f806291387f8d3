#include "pmukit/ibs/stream/stall_survey.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "pmukit/ibs/stream/user_registers.h"

namespace pmukit::ibs::internal {
namespace {

using pmukit::internal::Registers;

// Nothing hides the level 2 cache's latency in a walk, so that is judged by the level 1 cache.
constexpr uint64_t kFirstCacheBytes = 64 << 10;
constexpr uint64_t kUsualCacheBytes = 1 << 20;
constexpr uint64_t kLeastCacheBytes = 128 << 10;
constexpr uint64_t kMostCacheBytes = 16 << 20;
// Of an instruction's accesses by IBS, one in so many that goes far takes most of its time.
constexpr uint64_t kMostAccessesPerFarOne = 50;
// A load without an address must have so many waits, and so many times those of any computation in
// its block, which runs as often. A hit takes no longer than a multiplication or two.
constexpr uint64_t kFewestWaits = 16;
constexpr uint64_t kLeastLead = 8;
// A line must go from one running thread to another so often in one batch.
constexpr uint32_t kFewestHandovers = 4;
constexpr uint64_t kMostPeriodsApart = 4;

bool IsFar(Level level) { return level > Level::kL2 || level == Level::kMissBuffer; }

bool HasSeveralThreads(const TrackedBatch& batch) {
  return std::ranges::any_of(batch.contexts,
                             [](const Context& one) { return one.thread.tid != one.thread.pid; });
}

bool ProcessesMayShareMemory(const TrackedBatch& batch) {
  std::optional<int32_t> first;
  for (const Context& one : batch.contexts) {
    if (!one.user.has_shared_memory()) continue;
    if (first && first != one.thread.pid) return true;
    first = one.thread.pid;
  }
  return false;
}

SteadySlots SteadySlotsOf(const Placer& placer) {
  SteadySlots::Builder builder;
  for (const PlacedSample& sample : placer.samples()) {
    const Wait* const wait = placer.WaitOf(sample);
    if (wait == nullptr || !wait->waiter->seen_slot) continue;
    if (const std::optional<Registers> registers = RegistersAt(*sample.raw->record)) {
      builder.Add(placer.batch().contexts[sample.context].thread.tid, sample.moment.time,
                  *wait->waiter->seen_slot, *registers);
    }
  }
  return builder.Build();
}

}  // namespace

bool StallSurvey::Suits(const Capture& capture) {
  const auto& events = capture.header().events;
  const auto tells_levels = [](const perfdata::Event& event) {
    return !IsClock(event) && (event.layout.Has(perfdata::SampleField::kRaw) ||
                               event.layout.Has(perfdata::SampleField::kDataSrc));
  };
  return std::ranges::any_of(events, [&](const perfdata::Event& event) {
    return IsClock(event) && (HasAllRegisters(event) || std::ranges::any_of(events, tells_levels));
  });
}

StallSurvey::StallSurvey(uint64_t l2_cache_bytes)
    : cache_bytes_(l2_cache_bytes == 0
                       ? kUsualCacheBytes
                       : std::clamp(l2_cache_bytes, kLeastCacheBytes, kMostCacheBytes)) {}

void StallSurvey::Evidence::Merge(const Evidence& other) {
  footprint.Merge(other.footprint);
  if (other.waits != 0) block = other.block;
  waits += other.waits;
  pointers += other.pointers;
  in_large_mappings += other.in_large_mappings;
  ibs_accesses += other.ibs_accesses;
  ibs_far_accesses += other.ibs_far_accesses;
  touches_memory |= other.touches_memory;
  starts_block |= other.starts_block;
  walks |= other.walks;
  is_behind_slot |= other.is_behind_slot;
}

StallSurvey::Evidence& StallSurvey::EvidenceAt(const Placer& placer, uint32_t place) {
  return code_[KeyOf(placer.places().known()[place]->place)];
}

void StallSurvey::Add(const Placer& placer) {
  const TrackedBatch& batch = placer.batch();
  const bool has_threads = HasSeveralThreads(batch) || ProcessesMayShareMemory(batch);
  lines_.erase(lines_.begin(), lines_.end());  // It keeps its room.
  // What is at one address all the while can be waited for only if another thread takes it.
  const SteadySlots slots = has_threads ? SteadySlotsOf(placer) : SteadySlots();
  slots_.Merge(slots);
  for (const PlacedSample& sample : placer.samples()) {
    if (placer.WaitOf(sample) == nullptr) {
      AddIbs(placer, sample);
      continue;
    }
    Wait wait = *placer.WaitOf(sample);
    if (wait.waiter->lost_slot) wait.address = LostAddressOf(sample, batch, *wait.waiter, slots);
    has_registers_ |= HasAllRegisters(*sample.raw->record->event);
    if (wait.waiter->kind == Waiter::Kind::kKnown) AddWait(placer, sample, wait);
    if (has_threads && wait.address != 0) {
      AddLineUse(batch.contexts[sample.context], sample, wait);
    }
  }
}

void StallSurvey::AddIbs(const Placer& placer, const PlacedSample& sample) {
  const Facts facts = placer.FactsOf(sample);
  if (!facts.IsIn(View::kMemory) || facts.has_stray_ip) return;
  has_ibs_ = true;
  Evidence& evidence = EvidenceAt(placer, sample.place);
  ++evidence.ibs_accesses;
  evidence.ibs_far_accesses += facts.Is(Flag::kDcMiss) && IsFar(facts.level) ? 1 : 0;
}

void StallSurvey::AddWait(const Placer& placer, const PlacedSample& sample, const Wait& wait) {
  const Waiter& waiter = *wait.waiter;
  Evidence& evidence = EvidenceAt(placer, wait.place);
  if (evidence.waits++ == 0) {
    evidence.block = KeyOf(placer.places().known()[sample.place]->place);
    evidence.block.second += waiter.block_distance;
    evidence.starts_block = waiter.block_distance == waiter.distance;
    evidence.touches_memory = waiter.accesses();
    evidence.walks = waiter.walks;
    evidence.is_behind_slot = waiter.lost_slot.has_value();
  }
  const Context& context = placer.batch().contexts[sample.context];
  if (wait.address != 0 && wait.passed) {
    Evidence& of_pointer = passed_[wait.passed->key];
    ++of_pointer.waits;
    of_pointer.footprint.Add(context.thread.tid, sample.moment.time, wait.address);
  }
  if (wait.address != 0) {
    evidence.footprint.Add(context.thread.tid, sample.moment.time, wait.address);
  } else if (waiter.has_lost_address) {
    AddLostAddress(context, sample, waiter, evidence);
  }
}

void StallSurvey::AddLostAddress(const Context& context, const PlacedSample& sample,
                                 const Waiter& waiter, Evidence& evidence) const {
  const std::optional<Registers> registers = RegistersAt(*sample.raw->record);
  if (!registers) return;
  const auto& values = registers->values;
  if (const uint64_t next = WhereItLeads(waiter, *registers, context.user); next != 0) {
    ++evidence.pointers;
    evidence.footprint.Add(context.thread.tid, sample.moment.time, next);
  }
  const auto is_in_large_mapping = [&](uint64_t value) {
    const Mapping* const mapping = context.user.Find(value);
    return mapping != nullptr && !mapping->executable &&
           mapping->last - (waiter.array ? value : mapping->first) > cache_bytes_ &&
           values[Registers::kStackPointer] - mapping->first > mapping->last - mapping->first;
  };
  const bool is_large = waiter.array ? is_in_large_mapping(values[*waiter.array])
                                     : std::ranges::any_of(values, is_in_large_mapping);
  evidence.in_large_mappings += is_large ? 1 : 0;
}

// Threads that take turns on one CPU, or one after the other, do not disturb each other.
void StallSurvey::AddLineUse(const Context& context, const PlacedSample& sample, const Wait& wait) {
  const Thread& thread = context.thread;
  const std::optional<uint32_t> cpu = perfdata::Sample(*sample.raw->record).cpu();
  const CacheLineKey line = LineOf(context, wait.address);
  LineUse& use = lines_.try_emplace(line, LineUse{thread.tid, cpu, 0}).first->second;
  const uint64_t time = sample.moment.time;
  const uint64_t margin = kMostPeriodsApart * sample.period;
  if (use.tid != thread.tid && (!cpu || cpu != use.cpu) && time - use.time <= margin) {
    ++use.handovers;
    use.handed_over.Widen({time - std::min(time, margin), time + margin});
  }
  use = {
      thread.tid, cpu, time, use.handovers, use.handed_over, use.is_written || wait.waiter->stores};
  if (use.is_written && use.handovers >= kFewestHandovers) {
    contended_lines_[line].Widen(use.handed_over);
  }
}

std::optional<Stalls> StallSurvey::Judge(std::span<StallSurvey> surveys) {
  StallSurvey& all = surveys.front();
  for (StallSurvey& one : surveys.subspan(1)) {
    all.has_registers_ |= one.has_registers_;
    all.has_ibs_ |= one.has_ibs_;
    all.slots_.Merge(one.slots_);
    for (const auto& [line, when] : one.contended_lines_) all.contended_lines_[line].Widen(when);
    for (const auto& [key, evidence] : std::exchange(one.code_, {})) all.code_[key].Merge(evidence);
    for (const auto& [key, evidence] : one.passed_) all.passed_[key].Merge(evidence);
  }
  if (!all.has_registers_ && !all.has_ibs_) return std::nullopt;

  // A block's first instruction also has the wait for a mispredicted branch.
  absl::flat_hash_map<CodeKey, uint64_t> busiest_computation;  // By block.
  absl::flat_hash_map<CodeKey, uint64_t> block_waits;
  for (const auto& [key, one] : all.code_) {
    block_waits[one.block] += one.waits;
    if (one.touches_memory || one.starts_block) continue;
    busiest_computation[one.block] = std::max(busiest_computation[one.block], one.waits);
  }
  Stalls stalls = {.has_ibs = all.has_ibs_,
                   .contended_lines = std::move(all.contended_lines_),
                   .slots = std::move(all.slots_)};
  for (auto& [key, one] : all.code_) {
    if (one.waits == 0) continue;
    const bool ibs_saw_it = one.ibs_far_accesses > 1 &&
                            one.ibs_far_accesses * kMostAccessesPerFarOne >= one.ibs_accesses;
    const bool ranges_far = one.footprint.Outgrows(one.walks ? kFirstCacheBytes : all.cache_bytes_);
    // Pointers that range over a little are those of a walk that stays in the cache.
    const bool stands_out = 2 * one.in_large_mappings > one.waits && !one.starts_block &&
                            one.waits >= kFewestWaits &&
                            one.waits >= kLeastLead * busiest_computation[one.block] &&
                            (2 * one.pointers < one.waits || one.footprint.IsNarrow());
    // Without optimisation no register may show where its data lies, and a hit in a short loop
    // stands out just as a miss does.
    const bool is_unclear = one.is_behind_slot && 2 * one.pointers < one.waits &&
                            one.waits >= kFewestWaits * (block_waits[one.block] - one.waits + 1);
    if (ibs_saw_it || ranges_far || stands_out) {
      stalls.far_code.insert(key);
    } else if (is_unclear && !all.has_ibs_) {
      stalls.unclear_code.insert(key);
    }
  }
  for (const auto& [key, one] : all.passed_) {
    if (one.waits >= kFewestWaits && !one.footprint.Outgrows(all.cache_bytes_))
      stalls.near_pointers.insert(key);
  }
  return stalls;
}

}  // namespace pmukit::ibs::internal
