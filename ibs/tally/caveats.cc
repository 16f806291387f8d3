#include "pmukit/ibs/tally/caveats.h"

#include <algorithm>
#include <bit>

#include "absl/strings/str_cat.h"

namespace pmukit::ibs::internal {
namespace {

struct Wording {
  Caveat caveat;
  View view;
  const char* text;  // It follows a count.
};

constexpr Wording kWordings[] = {
    {.caveat = Caveat::kNoTranslation,
     .view = View::kTlb,
     .text =
         " accesses have no physical address, which some kernels hide for unprivileged tasks; the "
         "TLB's page sizes leave them out, as do its refill times from Zen 4 and its miss rates "
         "from Zen 5"},
    {.caveat = Caveat::kKilledFetch,
     .view = View::kFetch,
     .text = " fetches were killed before they hit or missed, and count in no rate or latency"},
    {.caveat = Caveat::kMissedPrefetch,
     .view = View::kMemory,
     .text =
         " misses are software prefetches, for which nothing waited, so they have no latency here"},
    {.caveat = Caveat::kHitModifiedInOwnL3,
     .view = View::kSharing,
     .text =
         " HITMs came from the core's own L3 or CCX, which also gives HITM for lines that no other "
         "core uses; a line with only those has weak evidence, and may not be shared, unless two "
         "threads lock the same bytes of it"},
};

}  // namespace

void CaveatCounts::Add(std::span<const Facts> all_facts) {
  for (const Facts& facts : all_facts) {
    for (unsigned bits = facts.caveats; bits != 0; bits &= bits - 1)
      ++counts_[std::countr_zero(bits)];
  }
}

void CaveatCounts::Merge(const CaveatCounts& other) {
  for (size_t i = 0; i < counts_.size(); ++i) counts_[i] += other.counts_[i];
}

std::vector<std::string> CaveatCounts::Notes(std::span<const Query> queries) const {
  std::vector<std::string> notes;
  for (const Wording& wording : kWordings) {
    const uint64_t count = counts_[static_cast<size_t>(wording.caveat)];
    if (count != 0 && std::ranges::count(queries, wording.view, &Query::view) > 0) {
      notes.push_back(absl::StrCat(count, wording.text));
    }
  }
  return notes;
}

}  // namespace pmukit::ibs::internal
