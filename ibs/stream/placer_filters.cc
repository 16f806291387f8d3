// The steps of a Placer that drop samples.

#include <algorithm>
#include <span>
#include <string>
#include <vector>

#include "pmukit/common/base/status_macros.h"
#include "pmukit/ibs/profile/facts.h"
#include "pmukit/ibs/stream/placer.h"

namespace pmukit::ibs::internal {
namespace {

// Gives `verdicts` one for each place that lacks it.
void Extend(std::vector<bool>& verdicts, std::span<KnownPlace* const> places, auto passes) {
  for (const KnownPlace* const known : places.subspan(verdicts.size()))
    verdicts.push_back(passes(*known));
}

}  // namespace

// The filters of Place, for samples that have been placed already.
absl::Status Placer::Narrow(std::span<const PlacedSample> all) {
  samples_.assign(all.begin(), all.end());
  // It drops most and reads no record, so it comes first, unless a clock's time must count all
  // code.
  if (filter_.symbol && !has_stalls_) PMUKIT_RETURN_IF_ERROR(DropOtherSymbols());
  if (filter_.tests_fields()) {
    TestNames();
    std::erase_if(samples_, [&](const PlacedSample& one) {
      return !PassesFields(*one.raw, one.event, one.context);
    });
  }
  if (!filter_.levels().empty()) DropOtherLevels();
  if (has_stalls_) AddClockTimes();
  if (filter_.binary) DropOtherBinaries();
  if (filter_.symbol && has_stalls_) PMUKIT_RETURN_IF_ERROR(DropOtherSymbols());
  for (size_t i = 0; needs_.data && i < samples_.size(); ++i) {
    const DataSite& site = *DataOf(samples_[i]);
    if (site.attribution == Attribution::kNoAccess) continue;
    gaps_.Add(site, places_.known()[SourceOfData(samples_[i])]->place.binary);
  }
  DropOtherData();
  if (filter_.on_stack) DropOtherStacks();
  shown_ = samples_;
  return absl::OkStatus();
}

void Placer::TestNames() {
  while (event_passes_.size() < batch_.event_names.size()) {
    event_passes_.push_back(filter_.event.Passes(batch_.event_names[event_passes_.size()]));
  }
  context_passes_.clear();
  for (const Context& context : batch_.contexts) {
    context_passes_.push_back(filter_.command.Passes(*context.thread.name) ||
                              filter_.command.Passes(*context.thread.process_name));
  }
}

absl::Status Placer::SiftFunctions() {
  PMUKIT_RETURN_IF_ERROR(sieve_->Judge(own_places_));
  size_t count = 0;
  for (size_t i = 0; i < samples_.size(); ++i) {
    if (!sieve_->Passes(i)) continue;
    samples_[count] = samples_[i];
    own_places_[count++] = own_places_[i];
  }
  samples_.resize(count);
  own_places_.resize(count);
  return absl::OkStatus();
}

void Placer::DropOtherBinaries() {
  places_.Share();
  Extend(binary_passes_, places_.known(), [&](const KnownPlace& known) {
    return filter_.binary.Passes(*namer_.names().Intern(PathOf(known.place.binary)));
  });
  std::erase_if(samples_, [&](const PlacedSample& one) { return !binary_passes_[one.place]; });
}

absl::Status Placer::DropOtherSymbols() {
  PMUKIT_ASSIGN_OR_RETURN(const std::span<KnownPlace* const> named, NamedPlaces());
  if (symbol_passes_.empty()) function_passes_.clear();
  Extend(symbol_passes_, named, [&](const KnownPlace& known) {
    if (known.outer() != nullptr) return filter_.symbol.Passes(known);
    const auto [verdict, is_new] = function_passes_.try_emplace({known.function, known.aliases});
    if (is_new) verdict->second = filter_.symbol.Passes(known);
    return verdict->second;
  });
  std::erase_if(samples_, [&](const PlacedSample& one) { return !symbol_passes_[one.place]; });
  return absl::OkStatus();
}

// It comes before the clocks' times are added, since their samples tell no level.
void Placer::DropOtherLevels() {
  std::erase_if(samples_, [&](const PlacedSample& one) {
    const Facts facts = one.is_member() ? Facts() : internal::FactsOf(*one.raw, batch_.raw.cpu);
    return !facts.IsIn(View::kMemory) || std::ranges::count(filter_.levels(), facts.level) == 0;
  });
}

void Placer::DropOtherData(const std::string* DataNames::* which, NameTest& test,
                           Verdicts& verdicts) {
  std::erase_if(samples_, [&](const PlacedSample& one) {
    const std::string* const name = NamesOf(DataOf(one)).*which;
    const auto [verdict, is_new] = verdicts.try_emplace(name, false);
    if (is_new && name != nullptr) verdict->second = test.Passes(*name);
    return !verdict->second;
  });
}

void Placer::DropOtherData() {
  if (filter_.type) DropOtherData(&DataNames::type, filter_.type, type_passes_);
  if (filter_.allocation)
    DropOtherData(&DataNames::allocation, filter_.allocation, allocation_passes_);
}

void Placer::DropOtherStacks() {
  Extend(frame_passes_, places_.known(),
         [&](const KnownPlace& known) { return filter_.on_stack.Passes(known); });
  std::erase_if(samples_, [&](const PlacedSample& one) {
    return std::ranges::none_of(StackOf(one),
                                [&](uint32_t frame) -> bool { return frame_passes_[frame]; });
  });
}

}  // namespace pmukit::ibs::internal
