#include "pmukit/ibs/symbols/namer.h"

#include <algorithm>
#include <filesystem>
#include <functional>
#include <string>
#include <system_error>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "pmukit/common/base/pipeline.h"
#include "pmukit/common/base/radix_sort.h"
#include "pmukit/common/base/status_macros.h"

namespace pmukit::ibs::internal {
namespace {

using pmukit::internal::FunctionSpan;

constexpr size_t kAhead = 12;  // How far to prefetch.

}  // namespace

absl::Status Namer::Preload(const std::map<std::string, std::string>& build_ids, size_t jobs) {
  // perf lists those that have samples, but can be told to list all that were mapped.
  constexpr size_t kMostBinaries = 64;
  if (symbols_ == nullptr || !is_concurrent() || build_ids.size() > kMostBinaries)
    return absl::OkStatus();
  // The largest start first, so that the threads end together. The kernel, which is no file, leads.
  std::vector<std::pair<uintmax_t, Binary>> listed;
  for (const auto& [path, build_id] : build_ids) {
    std::error_code ignored;
    listed.emplace_back(std::filesystem::file_size(path, ignored),
                        Binary{Binary::Kind::kFile, path, build_id});
  }
  std::ranges::stable_sort(listed, std::greater(), &std::pair<uintmax_t, Binary>::first);
  return pmukit::internal::RunInParallel(jobs, listed.size(), [&](size_t i) {
    symbols_->Preload(listed[i].second, detail_.lines || detail_.inlined);
  });
}

KnownPlace::Details& Namer::DetailsOf(KnownPlace& known) {
  const std::lock_guard lock(mutex_);
  if (known.details == nullptr) known.details = &details_.emplace_back();
  return *known.details;
}

const std::vector<const std::string*>* Namer::KeepAliases(const std::vector<std::string>& names) {
  if (names.size() < 2) return nullptr;
  const std::lock_guard lock(mutex_);
  std::vector<const std::string*>& aliases = aliases_.emplace_back();
  for (const std::string& name : names) aliases.push_back(names_.Intern(name));
  return &aliases;
}

// Each inlined function takes the place's frame, and moves the function around it to a new one.
void Namer::AddInlined(KnownPlace& known, BinaryNames& source) {
  const Function* const outermost = known.function;
  KnownPlace* frame = &known;
  for (const pmukit::internal::InlinedCall& call : source.InlinedAt(known.place.offset)) {
    frame->function = names_.Intern(call.function, outermost->binary);
    KnownPlace::Details& inner = DetailsOf(*frame);
    {
      const std::lock_guard lock(mutex_);
      frame = inner.outer = &outer_frames_.emplace_back(known.place);
    }
    DetailsOf(*frame).innermost = &known;
    frame->function = outermost;
    if (detail_.lines) frame->line = names_.Intern(call.called_at);
  }
}

// Work that names as it goes comes back to each function with batch after batch.
Namer::Spans::value_type Namer::SpanAt(const Place& place, BinaryNames& source, Spans& spans) {
  const auto known = spans.lower_bound(place.offset);
  if (known != spans.end() && known->second.first <= place.offset) return *known;
  const std::string* const path =
      place.binary != nullptr ? place.binary->module_path : names_.Intern(PathOf(nullptr));
  const std::string_view file_name = std::string_view(*path).substr(path->rfind('/') + 1);
  FunctionSpan found = source.FunctionAt(place.offset);
  if (place == kJunk) found.name = file_name;
  const bool lacks_symbol = found.name.empty();
  if (lacks_symbol) found.name = absl::StrCat(file_name, "+0x", absl::Hex(found.start));
  const uint64_t last = found.end > place.offset ? found.end - 1 : place.offset;
  const Span span = {place.offset, names_.Intern(found.name, path),
                     detail_.aliases ? KeepAliases(source.AliasesAt(place.offset)) : nullptr,
                     lacks_symbol};
  if (last != place.offset) spans.insert_or_assign(known, last, span);
  return {last, span};
}

// In the order of their offsets, most places have the function of the one before.
bool Namer::NameInOneBinary(std::span<Wanted> places, bool waits) {
  pmukit::internal::RadixSort(places, &Wanted::first);
  const MappedBinary* const mapped = places.front().second->place.binary;
  Stripe& stripe = stripes_[(mapped != nullptr ? mapped->id : 0) % stripes_.size()];
  const std::unique_lock lock =
      waits ? std::unique_lock(stripe.mutex) : std::unique_lock(stripe.mutex, std::try_to_lock);
  if (!lock) return false;
  Spans& spans = stripe.spans[mapped];
  std::shared_ptr<BinaryNames> source;
  Span span = {};
  uint64_t last = 0;
  for (size_t i = 0; i < places.size(); ++i) {
    if (i + kAhead < places.size()) __builtin_prefetch(&places[i + kAhead].second->function);
    const auto [offset, known] = places[i];
    if (known->function != nullptr) continue;
    if (!source) {
      source = Load(mapped);
      if (detail_.lines || detail_.inlined) {
        std::vector<uint64_t> offsets;
        for (const Wanted& one : places.subspan(i)) offsets.push_back(one.first);
        source->ReadAhead(offsets, detail_.inlined);
      }
    }
    if (span.function == nullptr || offset > last) {
      std::tie(last, span) = SpanAt({mapped, offset}, *source, spans);
    }
    known->function = span.function;
    known->lacks_symbol = span.lacks_symbol;
    known->aliases = span.aliases;
    if (detail_.lines) known->line = names_.Intern(source->LineAt(offset));
    if (detail_.inlined) AddInlined(*known, *source);
  }
  return true;
}

const NamedSite* Namer::SiteOf(KnownPlace& known) {
  if (const NamedSite* const site = known.site.load(std::memory_order_acquire)) return site;
  NamedSite unplaced = known.AsSite(/*is_named=*/true);
  unplaced.capture = capture_;
  NamedSite* const site = names_.Intern(unplaced);
  known.site.store(site, std::memory_order_release);
  const std::lock_guard lock(mutex_);
  places_with_sites_.push_back(&known);
  return site;
}

absl::Status Namer::Name(std::span<KnownPlace* const> places, size_t jobs) {
  if (places.empty()) return absl::OkStatus();
  using ByBinary = absl::flat_hash_map<const MappedBinary*, std::vector<Wanted>>;
  constexpr size_t kFewestForThreads = 4096;
  std::vector<ByBinary> slices(places.size() < kFewestForThreads ? 1 : jobs);
  PMUKIT_RETURN_IF_ERROR(pmukit::internal::RunInParallel(jobs, slices.size(), [&](size_t slice) {
    const size_t end = places.size() * (slice + 1) / slices.size();
    for (size_t i = places.size() * slice / slices.size(); i < end; ++i) {
      if (i + kAhead < end) __builtin_prefetch(places[i + kAhead]);
      slices[slice][places[i]->place.binary].emplace_back(places[i]->place.offset, places[i]);
    }
  }));
  ByBinary& by_binary = slices.front();
  for (const ByBinary& slice : std::span(slices).subspan(1)) {
    for (const auto& [mapped, some] : slice)
      std::ranges::copy(some, std::back_inserter(by_binary[mapped]));
  }
  std::vector<std::span<Wanted>> tasks;
  for (auto& [mapped, some] : by_binary) tasks.emplace_back(some);
  // The longest tasks start first, so that the workers end together.
  std::ranges::sort(tasks, std::greater(), &std::span<Wanted>::size);
  // A user's source stays on the caller's thread, where more would only wait for it.
  if (jobs > 1 && is_concurrent()) {
    return pmukit::internal::RunInParallel(
        jobs, tasks.size(), [&](size_t i) { NameInOneBinary(tasks[i], /*waits=*/true); });
  }
  std::erase_if(tasks, [&](std::span<Wanted> task) { return NameInOneBinary(task, false); });
  for (const std::span<Wanted> task : tasks) NameInOneBinary(task, /*waits=*/true);
  return absl::OkStatus();
}

void Namer::EndCapture() {
  for (const KnownPlace* const known : std::exchange(places_with_sites_, {})) {
    const Sighting& first = (known->is_outer() ? known->details->innermost : known)->first;
    NamedSite* const site = known->site.load(std::memory_order_relaxed);
    if (site->capture != capture_ || site->first < first.moment) continue;
    site->first = first.moment;
    site->address = first.address;
    site->binary = known->place.binary;
  }
  for (Stripe& stripe : stripes_) stripe.spans.clear();
  ++capture_;
  if (detail_.outlasts_capture) return;
  details_.clear();
  outer_frames_.clear();
  aliases_.clear();
}

}  // namespace pmukit::ibs::internal
