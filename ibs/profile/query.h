#ifndef PMUKIT_IBS_PROFILE_QUERY_H_
#define PMUKIT_IBS_PROFILE_QUERY_H_

#include <optional>

#include "pmukit/ibs/profile/key.h"
#include "pmukit/ibs/profile/key_table.h"
#include "pmukit/ibs/profile/measure.h"
#include "pmukit/ibs/profile/views.h"

namespace pmukit::ibs {

// What an Analysis adds up. Without keys it has only the view's totals, and none of the rest
// counts.
struct Query {
  View view;
  KeySet by = {};
  bool callers = false;  // For ViewResult::CallersOf.
  // With a key that tells code apart: a group also has the samples of all that its code called.
  bool children = false;
  // With View::kMemory, and Key::kType or Key::kMember: for //ibs/layout.
  bool layouts = false;
  std::optional<Measure> measure = {};  // What ranks the groups, in place of the view's own.
  // With Key::kAddress: its sites are for listings of code, which find their own lines.
  bool listings = false;
  bool call_tree = false;  // The profile also keeps whole stacks, for a flame graph.
  bool patterns = false;   // With View::kMemory: for //ibs/advice.
  // With Key::kAddress: its sites need no lines, since a page finds those of the few that it shows.
  bool finds_lines_later = false;
};

namespace internal {

inline constexpr KeySet kTypeKeys = {Key::kType, Key::kMember};

// What annotated code is made from.
inline constexpr Query kListingQueries[] = {
    {.view = View::kSamples, .by = {Key::kAddress, Key::kMember}, .listings = true},
    {.view = View::kMemory, .by = {Key::kAddress}, .listings = true},
    {.view = View::kBranches, .by = {Key::kAddress}, .listings = true},
};

constexpr bool IsOfMemory(View view) { return view == View::kMemory || view == View::kSharing; }

// Whether a clock's sample counts at the instruction that it waited for, and not, as in perf, at
// the one on which it fell.
inline bool IsOfWaiters(Query query) {
  return IsOfMemory(query.view) || Need(query.by, Stage::kData | Stage::kPage);
}

constexpr bool NeedsStacks(Query query) {
  return !query.by.empty() && (query.callers || query.children);
}

// A layout asks how its members are reached.
constexpr bool NeedsCodeUses(Query query) {
  return (query.patterns || query.layouts) && query.view == View::kMemory;
}

constexpr bool NeedsLayouts(Query query) {
  return query.layouts && query.view == View::kMemory && query.by.Meets(kTypeKeys);
}

}  // namespace internal

}  // namespace pmukit::ibs

#endif  // PMUKIT_IBS_PROFILE_QUERY_H_
