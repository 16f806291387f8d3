#include "pmukit/ibs/stream/stack_builder.h"

#include <algorithm>
#include <numeric>

#include "absl/strings/str_format.h"
#include "pmukit/common/base/diagnostics.h"

namespace pmukit::ibs::internal {

using pmukit::internal::Diagnostic;

void StackHealth::Merge(const StackHealth& other) {
  for (size_t i = 0; i < counts_.size(); ++i) counts_[i] += other.counts_[i];
}

void StackHealth::Warn(Capture& capture) const {
  struct Fault {
    ChainEnd end;
    Diagnostic::Kind kind;
    const char* remedy;
  };
  constexpr Fault kFaults[] = {
      {.end = ChainEnd::kInJunk,
       .kind =
           {.name = "stack_in_junk",
            .of_one =
                "$0: $2 of $1 lead through addresses that are no code, which show as [unknown]"},
       .remedy = "build with frame pointers (-fno-omit-frame-pointer), or record with --call-graph "
                 "dwarf"},
      {.end = ChainEnd::kBeyondCopy,
       .kind =
           {.name = "stack_beyond_copy",
            .of_one =
                "$0: $2 of $1 are deeper than perf's copy of them, and lack their outer frames"},
       .remedy = "record with --call-graph dwarf,65528"},
      {.end = ChainEnd::kLost,
       .kind = {.name = "stack_lost", .of_one = "$0: $2 of $1 could not be unwound to their end"},
       .remedy = "that needs code for x86-64, and its binaries with their .eh_frame"},
      {.end = ChainEnd::kMixedRegisters,
       .kind =
           {.name = "stack_of_mixed_registers",
            .of_one =
                "$0: $2 of $1 have [unknown] for their callers, because this kernel gives an IBS "
                "sample the tagged instruction's address with the later interrupt's stack"},
       .remedy =
           "build with -fno-omit-frame-pointer and record with -g, or use Linux 7.3.8 or later"}};
  const uint64_t total = std::accumulate(counts_.begin(), counts_.end(), uint64_t{0});
  for (const auto& [end, kind, remedy] : kFaults) {
    const uint64_t count = counts_[static_cast<size_t>(end)];
    if (count == 0) continue;
    const double percent = 100.0 * static_cast<double>(count) / static_cast<double>(total);
    CaptureAccess::Add(capture, {.kind = kind,
                                 .weight = count,
                                 .subject = capture.name(),
                                 .detail = absl::StrFormat("%d stacks (%.1f%%)", total, percent),
                                 .remedy = remedy});
  }
}

void StackBuilder::StartBatch() {
  frames_.clear();
  // This also comes to the frames that it adds.
  while (codes_.size() < index_.size()) {
    const KnownPlace* frame = index_.known()[codes_.size()];
    const uint32_t outer =
        frame->outer() != nullptr ? index_.AddOuterFrame(frame->outer()) : PlaceTable::kNone;
    has_inlined_ |= frame->outer() != nullptr;
    while (frame->outer() != nullptr) frame = frame->outer();
    codes_.push_back({frame->function, outer});
  }
}

bool StackBuilder::Calls(uint32_t caller, uint32_t callee) {
  const auto [calls, is_new] = calls_.try_emplace({caller, codes_[callee].function});
  if (is_new) {
    const Place& from = index_.known()[caller]->place;
    const Place& to = index_.known()[callee]->place;
    std::vector<std::string> names = namer_.Load(to.binary)->AliasesAt(to.offset);
    names.push_back(*codes_[callee].function->name);
    calls->second = namer_.Load(from.binary)->Calls(from.offset, names);
  }
  return calls->second;
}

// The interrupt of a precise sample comes a little later, when the thread may have called another
// function, returned, or entered or left the kernel.
std::span<const uint32_t> StackBuilder::CallersOf(const PlacedSample& sample,
                                                  std::span<const uint32_t> chain,
                                                  size_t kernel_count) {
  const bool in_kernel = IsInKernel(*sample.raw->record);
  if (!chain.empty() && chain.front() == sample.place) return chain.subspan(1);
  if (!in_kernel) chain = chain.subspan(kernel_count);
  const size_t own_side = in_kernel ? kernel_count : chain.size();
  if (own_side == 0) return chain;
  const Function* const function = codes_[sample.place].function;
  for (size_t i = 0; i < own_side; ++i) {
    if (codes_[chain[i]].function == function) return chain.subspan(i + 1);
  }
  // It has returned. The interrupted function is its caller, or another that the caller has called.
  return Calls(chain.front(), sample.place) ? chain : chain.subspan(1);
}

void StackBuilder::Build(PlacedSample& sample, std::span<const uint32_t> chain,
                         size_t kernel_count) {
  const std::span<const uint32_t> callers = CallersOf(sample, chain, kernel_count);
  sample.first_frame = frames_.size();
  if (has_inlined_) {
    const auto add = [&](uint32_t place) {
      for (; place != PlaceTable::kNone; place = codes_[place].outer) frames_.push_back(place);
    };
    add(sample.place);
    std::ranges::for_each(callers, add);
  } else {
    frames_.push_back(sample.place);
    frames_.insert(frames_.end(), callers.begin(), callers.end());
  }
  sample.frame_count = frames_.size() - sample.first_frame;
}

}  // namespace pmukit::ibs::internal
