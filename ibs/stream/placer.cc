#include "pmukit/ibs/stream/placer.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/ibs/profile/facts.h"
#include "pmukit/ibs/stream/data_finder.h"

namespace pmukit::ibs::internal {
namespace {

SampledAccess SampledAccessOf(const Wait& wait) {
  using enum Waiter::Kind;
  if (wait.waiter->kind == kNoAccess) return {SampledAccess::Kind::kNone};
  return {.address = wait.address,
          .has_stray_ip = wait.waiter->kind == kUnknown,
          .is_passed = wait.passed.has_value()};
}

// Only IBS's registers can say that there was no access. Any other event leaves that to its
// instruction.
SampledAccess SampledAccessOf(const Facts& facts) {
  using enum SampledAccess::Kind;
  if (!facts.IsIn(View::kMemory)) {
    return {facts.IsIn(View::kOps) || facts.IsIn(View::kFetch) ? kNone : kUnknown, 0, facts.address,
            facts.has_stray_ip};
  }
  const bool loads = facts.Is(Flag::kLoad);
  return {loads == facts.Is(Flag::kStore) ? kLoadAndStore
          : loads                         ? kLoad
                                          : kStore,
          facts.bytes, facts.address, facts.has_stray_ip};
}

uint64_t PeriodOf(const perfdata::Sample& sample) {
  const perf_event_attr& attr = sample.event().attr;
  return sample.period().value_or(attr.freq == 0 && attr.sample_period != 0 ? attr.sample_period
                                                                            : 1);
}

}  // namespace

absl::Status Placer::Place() {
  batch_.UnpackRuns();
  places_.Open();
  if (filter_.tests_fields()) TestNames();
  FindOwnPlaces();
  PMUKIT_RETURN_IF_ERROR(sieve_ ? SiftFunctions() : absl::OkStatus());
  NumberOwnPlaces();
  if (!filter_.levels().empty()) DropOtherLevels();
  if (has_stalls_) {
    FindWaits();
    AddClockTimes();
  }
  if (filter_.binary) DropOtherBinaries();
  PMUKIT_RETURN_IF_ERROR(filter_.symbol ? DropOtherSymbols() : absl::OkStatus());
  if (needs_.waits && !has_stalls_) FindWaits();
  if (needs_.data) FindData();
  if (objects_ != nullptr) FindAllocations();
  DropOtherData();
  PMUKIT_RETURN_IF_ERROR(needs_.stacks ? BuildStacks() : absl::OkStatus());
  for (size_t i = 0; needs_.targets && i < samples_.size(); ++i) PlaceBranchTarget(samples_[i]);
  shown_ = samples_;
  Count();
  if (needs_.names) return NamedPlaces().status();
  places_.Share();
  return absl::OkStatus();
}

void Placer::Exchange(PlacedBatch& other) {
  std::swap(batch_, other.batch);
  waits_.swap(other.waits);
  data_.swap(other.data);
  stacks_.frames().swap(other.frames);
}

PlacedBatch Placer::TakeBatch() {
  PlacedBatch kept;
  kept.samples = samples_;
  Exchange(kept);
  kept.frames.shrink_to_fit();
  return kept;
}

void Placer::StartReplay() {
  for (auto* const verdicts : {&event_passes_, &binary_passes_, &symbol_passes_, &frame_passes_})
    verdicts->clear();
  type_passes_.clear();
  allocation_passes_.clear();
  clock_times_.clear();
  gaps_ = {};
}

absl::Status Placer::Replay(PlacedBatch& kept, absl::FunctionRef<absl::Status()> work) {
  Exchange(kept);
  const absl::Cleanup give_back = [&] { Exchange(kept); };
  PMUKIT_RETURN_IF_ERROR(Narrow(kept.samples));
  return work();
}

void Placer::ForEachEvent(absl::FunctionRef<void(const EventKind&)> visit) {
  const auto is_like_first = [&](const PlacedSample& one) {
    return one.event == samples_[0].event;
  };
  if (!samples_.empty() && std::ranges::all_of(samples_, is_like_first)) {
    return visit((*batch_.events)[samples_[0].event]);
  }
  std::vector<size_t> counts(batch_.events->size());
  for (const PlacedSample& sample : samples_) ++counts[sample.event];
  for (size_t event = 0; event < counts.size(); ++event) {
    if (counts[event] == 0) continue;
    of_event_.clear();
    std::ranges::copy_if(samples_, std::back_inserter(of_event_),
                         [&](const PlacedSample& one) { return one.event == event; });
    shown_ = of_event_;
    visit((*batch_.events)[event]);
  }
  shown_ = samples_;
}

void Placer::Count() {
  samples_by_place_.resize(places_.size());
  for (const PlacedSample& sample : samples_) ++samples_by_place_[sample.place];
  if (!has_guests_) return;
  samples_of_guests_ += std::ranges::count_if(
      samples_, [](const PlacedSample& one) { return IsOfGuest(*one.raw->record); });
}

[[gnu::flatten]] void Placer::FindOwnPlaces() {
  const std::span<const RawSample> all = batch_.raw.samples;
  samples_.resize(all.size());
  own_places_.resize(all.size());
  const bool tests_fields = filter_.tests_fields();
  const bool has_extras = !batch_.extras.empty();
  size_t count = 0;
  for (size_t i = 0; i < all.size(); ++i) {
    const perfdata::Record& record = *all[i].record;
    const perfdata::Sample sample(record);
    const uint32_t context = batch_.context_of[i];
    const bool is_member = has_extras && batch_.extras[i].member != nullptr;
    const auto event =
        static_cast<uint32_t>(is_member ? batch_.extras[i].member->index : sample.event().index);
    if (tests_fields && !PassesFields(all[i], event, context)) continue;
    has_guests_ |= IsOfGuest(record);
    own_places_[count] =
        places_.PlaceAt(MappingsOf(batch_.contexts[context], record), sample.ip().value_or(0));
    samples_[count++] = {.raw = &all[i],
                         .moment = {record.time, batch_.SequenceOf(i)},
                         .period = is_member ? batch_.extras[i].count : PeriodOf(sample),
                         .event = event,
                         .context = context,
                         .place = PlaceTable::kNone};
  }
  samples_.resize(count);
  own_places_.resize(count);
}

void Placer::NumberOwnPlaces() {
  const std::span<const uint32_t> numbers = places_.NumbersOf(
      own_places_, [&](size_t i) { return samples_[i].moment; },
      [&](size_t i) { return perfdata::Sample(*samples_[i].raw->record).ip().value_or(0); });
  for (size_t i = 0; i < numbers.size(); ++i) samples_[i].place = numbers[i];
}

void Placer::PlaceBranchTarget(PlacedSample& sample) {
  if (sample.raw->pmu != Pmu::kOp) return;
  const std::optional<OpSample> op = OpSample::Decode(sample.raw->payload, batch_.raw.cpu);
  const std::optional<uint64_t> target =
      op && op->branch_taken() == true ? op->branch_target() : std::nullopt;
  if (!target) return;
  const Context& context = batch_.contexts[sample.context];
  sample.target =
      places_.NumberOf(places_.PlaceAt(*target >> 63 != 0 ? context.kernel : context.user, *target),
                       *target, sample.moment);
}

void Placer::AddClockTimes() {
  std::vector<ClockTime> times(batch_.events->size());
  for (const PlacedSample& sample : samples_) {
    const Wait* const wait = WaitOf(sample);
    if (wait == nullptr || wait->is_in_logger) continue;
    ClockTime& time = times[sample.event];
    time.all += sample.period;
    time.without_address += wait->is_unclear ? sample.period : 0;
    if (wait->waiter->kind != Waiter::Kind::kWithoutCode) continue;
    (IsInKernel(*sample.raw->record) ? time.in_kernel : time.without_code) += sample.period;
  }
  for (size_t i = 0; i < times.size(); ++i) {
    if (times[i].all != 0) clock_times_[(*batch_.events)[i].id] += times[i];
  }
}

void Placer::FindWaits() {
  waits_.clear();
  if (std::ranges::none_of(*batch_.events, &EventKind::is_clock)) return;
  waits_.resize(batch_.raw.samples.size());
  places_.Share();
  for (const PlacedSample& sample : samples_) {
    if (sample.is_member() || !(*batch_.events)[sample.event].is_clock) continue;
    waits_[sample.raw - batch_.raw.samples.data()] = wait_finder_.Find(sample, batch_);
  }
  places_.Share();
}

void Placer::FindData() {
  places_.Share();
  data_.resize(batch_.raw.samples.size());
  for (const PlacedSample& sample : samples_) {
    const Wait* const wait = WaitOf(sample);
    if (wait != nullptr && wait->views == 0 && needs_.is_of_memory_alone) {
      data_[sample.raw - batch_.raw.samples.data()] = data_finder_->no_access();
      continue;
    }
    const uint32_t number = SourceOfData(sample);
    const internal::Place& place = places_.known()[number]->place;
    // A guest's addresses are not those of the process that runs it.
    const Mappings& mappings =
        IsOfGuest(*sample.raw->record) ? kNowhere : batch_.contexts[sample.context].user;
    const DataSite* const site = data_finder_->Find(
        number, place, mappings,
        wait != nullptr ? SampledAccessOf(*wait) : SampledAccessOf(FactsOf(sample)));
    data_[sample.raw - batch_.raw.samples.data()] = site;
    gaps_.Add(*site, place.binary);
  }
}

std::optional<heap::Touch> Placer::TouchOf(const PlacedSample& sample) const {
  const perfdata::Record& record = *sample.raw->record;
  const uint64_t address = FactsOf(sample).address;
  if (address == 0 || address >> 63 != 0 || IsOfGuest(record)) return std::nullopt;
  return heap::Touch{record.time, address, batch_.contexts[sample.context].thread.pid};
}

void Placer::FindAllocations() {
  for (const PlacedSample& sample : samples_) {
    const std::optional<heap::Touch> touch = TouchOf(sample);
    if (const Wait* const wait = WaitOf(sample); !touch && wait != nullptr && wait->views != 0) {
      ++gaps_.waits_without_address;
    }
    const Allocation* const allocation = touch ? objects_->AllocationOf(*touch) : nullptr;
    if (allocation == nullptr) continue;
    const DataSite*& site = data_[sample.raw - batch_.raw.samples.data()];
    const DataSite*& allocated = allocated_[{site, allocation}];
    if (allocated == nullptr) {
      DataSite copy = *site;
      copy.allocation = allocation;
      allocated = namer_.names().Intern(copy);
    }
    site = allocated;
  }
}

absl::Status Placer::BuildStacks() {
  chain_reader_.StartBatch();
  chains_.clear();
  for (const PlacedSample& sample : samples_) chains_.push_back(chain_reader_.Read(batch_, sample));
  PMUKIT_RETURN_IF_ERROR(NamedPlaces().status());
  stacks_.StartBatch();
  named_count_ = places_.size();
  for (size_t i = 0; i < samples_.size(); ++i) {
    const ChainReader::Chain& chain = chains_[i];
    stacks_.Build(samples_[i], std::span(chain_reader_.places()).subspan(chain.first, chain.count),
                  chain.kernel_count);
    stack_health_.Count(chain.end);
  }
  if (filter_.on_stack) DropOtherStacks();
  return absl::OkStatus();
}

absl::StatusOr<std::span<KnownPlace* const>> Placer::NamedPlaces() {
  places_.Share();
  const std::span<KnownPlace* const> known = places_.known();
  PMUKIT_RETURN_IF_ERROR(namer_.Name(known.subspan(named_count_), 1));
  named_count_ = known.size();
  return known;
}

}  // namespace pmukit::ibs::internal
