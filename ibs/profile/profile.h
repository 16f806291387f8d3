#ifndef PMUKIT_IBS_PROFILE_PROFILE_H_
#define PMUKIT_IBS_PROFILE_PROFILE_H_

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "pmukit/common/base/diagnostics.h"
#include "pmukit/ibs/perfdata/gaps.h"
#include "pmukit/ibs/profile/code_uses.h"
#include "pmukit/ibs/profile/name_pool.h"
#include "pmukit/ibs/profile/stack_table.h"
#include "pmukit/ibs/profile/timeline.h"
#include "pmukit/ibs/profile/type_uses.h"
#include "pmukit/ibs/profile/view_result.h"

namespace pmukit::ibs {
namespace internal {

// One of the captures in an analysis.
struct Origin {
  std::string name;
  std::string cpu = {};       // Its name and its id. Empty if it is not known.
  std::string cpu_name = {};  // Likewise.
  std::set<std::string> events =
      {};  // Those with samples, each with the settings that choose those.
  bool has_ibs = false;
  uint64_t samples = 0;  // Whether or not they passed the filters.
  perfdata::Gaps gaps = {};
  Timeline timeline = {};  // Empty unless one was asked for.
};

// Such as "perf.data: ibs_op// on AMD EPYC".
inline void AppendInWords(std::string* text, const Origin& origin) {
  absl::StrAppend(text, origin.name, ": ", absl::StrJoin(origin.events, " and "),
                  origin.cpu_name.empty() ? "" : " on ", origin.cpu_name);
}

// A binary and an offset in each function that a stack may have, unless that is only inlined.
using FramePlaces = absl::flat_hash_map<const Function*, std::pair<const MappedBinary*, uint64_t>>;

// What accumulators add to.
struct ProfileSums {
  std::shared_ptr<NamePool> names;
  std::vector<ViewResult> results;              // By query.
  std::map<uint32_t, EventKind> events = {};    // Those with samples, by id.
  std::map<uint32_t, TypeUses> type_uses = {};  // By event.
  std::map<uint32_t, CodeUses> code_uses = {};  // Likewise.
  StackTable stacks = {};                       // Their frames are the names of functions.
  FramePlaces frame_places = {};
  std::vector<Origin> origins = {};
  std::vector<const MappedBinary*> binaries = {};  // Those with samples.
  std::map<std::string, uint64_t> samples_by_event = {};
  std::optional<std::pair<uint64_t, uint64_t>> times = {};
  pmukit::internal::Diagnostics diagnostics = {};
};

}  // namespace internal

// The sums of some captures, by the ids of their events, code, threads and data. It is a plain
// value, and outlives the captures and the Analysis that made it. Its names live as long as any
// copy of it does.
class Profile {
 public:
  // One for each query.
  std::span<const ViewResult> results() const { return sums_.results; }

  // These count the samples that passed the filters.
  const std::map<std::string, uint64_t>& samples_by_event() const { return sums_.samples_by_event; }
  // Of the first and last sample, in nanoseconds.
  std::optional<std::pair<uint64_t, uint64_t>> times() const { return sums_.times; }
  uint64_t lost() const;
  // In a sentence. It is empty if any sample has passed the filters.
  std::string WhyNoSamples() const;

  // Show both to the user: what biases the figures, and what was wrong with the captures.
  std::vector<std::string> notes() const {
    return diagnostics().Messages(pmukit::internal::Severity::kNote);
  }
  std::vector<std::string> warnings() const { return diagnostics().Messages(); }
  pmukit::internal::Diagnostics diagnostics() const;

  // For the layers that make answers of it.
  internal::NamePool& names() const { return *sums_.names; }
  const std::map<uint32_t, internal::EventKind>& events() const { return sums_.events; }
  std::span<const internal::Origin> origins() const { return sums_.origins; }
  std::span<const internal::MappedBinary* const> binaries() const { return sums_.binaries; }
  const internal::StackTable& stacks() const { return sums_.stacks; }
  const std::map<uint32_t, internal::CodeUses>& code_uses() const { return sums_.code_uses; }
  const internal::FramePlaces& frame_places() const { return sums_.frame_places; }
  const internal::TypeUses& TypeUsesOf(const ViewResult& result) const;

 protected:
  explicit Profile(internal::ProfileSums sums) : sums_(std::move(sums)) {}

  internal::ProfileSums& sums() { return sums_; }

 private:
  internal::ProfileSums sums_;
};

namespace internal {

// In a sentence, for so many samples of which none passed the filters.
std::string WhyNonePassed(uint64_t samples);

}  // namespace internal
}  // namespace pmukit::ibs

#endif  // PMUKIT_IBS_PROFILE_PROFILE_H_
