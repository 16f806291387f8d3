#include "pmukit/ibs/analysis/placer.h"

#include <optional>
#include <utility>

#include "pmukit/common/base/endian.h"
#include "pmukit/common/base/status_macros.h"

namespace pmukit::ibs::internal {
namespace {

constexpr size_t kMostPlacesInCache = 2048;
constexpr size_t kPrefetchDistance = 12;

// For guests and hypervisors.
constinit const Mappings kNowhere;

const Mappings& MappingsOf(const Context& context, const perfdata::Record& record) {
  const int mode = record.misc() & PERF_RECORD_MISC_CPUMODE_MASK;
  return mode == PERF_RECORD_MISC_USER     ? context.user
         : mode == PERF_RECORD_MISC_KERNEL ? context.kernel
                                           : kNowhere;
}

uint64_t PeriodOf(const perfdata::Sample& sample) {
  const perf_event_attr& attr = sample.event().attr;
  return sample.period().value_or(attr.freq == 0 && attr.sample_period != 0 ? attr.sample_period
                                                                            : 1);
}

}  // namespace

absl::Status Placer::Place() {
  while (event_passes_.size() < batch_.event_names.size()) {
    event_passes_.push_back(filter_.PassesEvent(batch_.event_names[event_passes_.size()]));
  }
  PlaceOwnAddresses();
  if (filter_.tests_symbols()) {
    PMUKIT_RETURN_IF_ERROR(DropOtherSymbols());
  }
  more_places_.clear();
  for (size_t i = 0; i < samples_.size() && more_ != More::kNothing; ++i) {
    PlacedSample& sample = samples_[i];
    sample.first_more = more_places_.size();
    more_ == More::kCallChain ? PlaceCallChain(sample) : PlaceBranchTarget(sample);
    sample.more_count = more_places_.size() - sample.first_more;
  }
  places_.Share();
  return absl::OkStatus();
}

[[gnu::flatten]] void Placer::PlaceOwnAddresses() {
  samples_.resize(batch_.raw.samples.size());
  PlacedSample* next = samples_.data();
  const bool tests_fields = filter_.tests_fields();
  const size_t prefetched = places_.size() > kMostPlacesInCache ? samples_.size() : 0;
  for (size_t i = 0; i < samples_.size(); ++i) {
    if (const size_t later = i + kPrefetchDistance; later < prefetched) {
      const perfdata::Record& record = *batch_.raw.samples[later].record;
      places_.Prefetch(MappingsOf(batch_.contexts[batch_.context_of[later]], record),
                       perfdata::Sample(record).ip().value_or(0));
    }
    const RawSample& raw = batch_.raw.samples[i];
    const perfdata::Sample sample(*raw.record);
    if (tests_fields && !(event_passes_[sample.event().index] && filter_.PassesFields(sample))) {
      continue;
    }
    const Moment moment = {raw.record->time, batch_.first_sequence + i};
    const uint32_t context = batch_.context_of[i];
    const uint32_t place = places_.Locate(MappingsOf(batch_.contexts[context], *raw.record),
                                          sample.ip().value_or(0), moment);
    *next++ = {&raw, moment, PeriodOf(sample), context, place, 0, 0};
  }
  samples_.resize(next - samples_.data());
}

absl::Status Placer::DropOtherSymbols() {
  // Callers are named too, but whatever asks for them needs their names anyway.
  PMUKIT_ASSIGN_OR_RETURN(const std::span<KnownPlace* const> named, NamedPlaces());
  for (const KnownPlace* const known : named.subspan(place_passes_.size())) {
    place_passes_.push_back(filter_.PassesSymbol(known->function->name));
  }
  std::erase_if(samples_, [&](const PlacedSample& one) { return !place_passes_[one.place]; });
  return absl::OkStatus();
}

[[gnu::flatten]] void Placer::PlaceCallChain(const PlacedSample& sample) {
  const perfdata::Record& record = *sample.raw->record;
  const std::string_view chain = perfdata::Sample(record).Bytes(perfdata::SampleField::kCallchain);
  const Context& context = batch_.contexts[sample.context];
  const Mappings* const own_mappings = &MappingsOf(context, record);
  const uint64_t own_address = perfdata::Sample(record).ip().value_or(0);
  const Mappings* mappings = own_mappings;
  bool is_return_address = false;
  for (size_t at = 8; at < chain.size(); at += 8) {
    const auto address = pmukit::internal::LoadLittle<uint64_t>(&chain[at]);
    if (address >= PERF_CONTEXT_MAX) {
      mappings = address == PERF_CONTEXT_USER     ? &context.user
                 : address == PERF_CONTEXT_KERNEL ? &context.kernel
                                                  : &kNowhere;
      is_return_address = false;
      continue;
    }
    // The call lies just before where it returns to.
    const uint64_t code =
        address - (std::exchange(is_return_address, true) && address != 0 ? 1 : 0);
    more_places_.push_back(code == own_address && mappings == own_mappings
                               ? sample.place
                               : places_.Locate(*mappings, code, sample.moment));
  }
}

void Placer::PlaceBranchTarget(const PlacedSample& sample) {
  if (sample.raw->pmu != Pmu::kOp) return;
  const std::optional<OpSample> op = OpSample::Decode(sample.raw->payload, batch_.raw.cpu);
  const std::optional<uint64_t> target =
      op && op->branch_taken() == true ? op->branch_target() : std::nullopt;
  if (!target) return;
  const Context& context = batch_.contexts[sample.context];
  more_places_.push_back(
      places_.Locate(*target >> 63 != 0 ? context.kernel : context.user, *target, sample.moment));
}

absl::StatusOr<std::span<KnownPlace* const>> Placer::NamedPlaces() {
  places_.Share();
  const std::span<KnownPlace* const> known = places_.known();
  PMUKIT_RETURN_IF_ERROR(namer_.Name(known.subspan(named_count_), 1));
  named_count_ = known.size();
  return known;
}

}  // namespace pmukit::ibs::internal
