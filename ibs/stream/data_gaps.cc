#include "pmukit/ibs/stream/data_gaps.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"

namespace pmukit::ibs::internal {
namespace {

std::string DebugInfoNote(const std::map<std::string, uint64_t>& samples_by_path) {
  constexpr size_t kMostNamed = 3;
  std::vector<std::pair<std::string_view, uint64_t>> gaps(samples_by_path.begin(),
                                                          samples_by_path.end());
  std::ranges::stable_sort(gaps, {}, [](const auto& one) { return ~one.second; });
  std::string note = "some samples have no type, for lack of DWARF debug information: ";
  for (size_t i = 0; i < std::min(gaps.size(), kMostNamed); ++i) {
    absl::StrAppend(&note, i == 0 ? "" : ", ", gaps[i].second, " in ", gaps[i].first);
  }
  if (gaps.size() > kMostNamed) note += ", and some in other binaries";
  return note + "; build with -g, or install the package with the debug symbols";
}

}  // namespace

void DataGaps::Merge(const GapCounts& counts, Namer& namer) {
  accesses_ += counts.accesses;
  typed_ += counts.typed;
  for (const auto& [binary, count] : counts.without_debug_info) {
    if (binary == nullptr || binary->binary.kind != Binary::Kind::kFile) continue;
    if (namer.loader() != nullptr && !namer.Load(binary)->is_sound()) continue;
    without_debug_info_[std::string(PathOf(binary))] += count;
  }
}

std::vector<std::string> DataGaps::Notes(bool filters_types) const {
  std::vector<std::string> notes;
  // Even a program that was built with -g has a few, in its start-up code and its libraries'
  // globals.
  std::map<std::string, uint64_t> gaps = without_debug_info_;
  std::erase_if(gaps, [&](const auto& one) { return 100 * one.second < accesses_; });
  if (!gaps.empty()) notes.push_back(DebugInfoNote(gaps));
  if (filters_types && typed_ != accesses_) {
    notes.push_back(absl::StrCat(
        accesses_ - typed_, " of ", accesses_,
        " accesses have no type, and so fail --type; without it, --by type gives the reasons"));
  }
  return notes;
}

}  // namespace pmukit::ibs::internal
