#ifndef PMUKIT_IBS_PROFILE_QUERY_H_
#define PMUKIT_IBS_PROFILE_QUERY_H_

#include <cstdint>
#include <initializer_list>
#include <optional>

#include "pmukit/ibs/profile/measure.h"
#include "pmukit/ibs/profile/views.h"

namespace pmukit::ibs {

class KeySet {
 public:
  constexpr KeySet() = default;
  constexpr KeySet(std::initializer_list<Key> keys) {
    for (const Key key : keys) Add(key);
  }

  constexpr void Add(Key key) { bits_ |= 1U << static_cast<int>(key); }
  constexpr bool Has(Key key) const { return Meets({key}); }
  constexpr bool empty() const { return bits_ == 0; }
  friend bool operator==(KeySet, KeySet) = default;

  // These are not API.
  constexpr bool Meets(KeySet other) const { return (bits_ & other.bits_) != 0; }
  constexpr bool IsWithin(KeySet other) const { return (bits_ & ~other.bits_) == 0; }

 private:
  uint32_t bits_ = 0;
};

// All but `view` need `by`.
struct Query {
  View view;
  std::optional<Key> by = {};
  KeySet also_by = {};   // More keys, which split its groups.
  bool callers = false;  // For ViewResult::CallersOf.
  // With a key that tells code apart: a group also has the samples of all that its code called.
  bool children = false;
  // With View::kMemory, and Key::kType or Key::kMember: for //ibs/layout.
  bool layouts = false;
  std::optional<Measure> measure = {};  // What ranks the groups, in place of the view's own.

  // The rest is not API.
  bool listings =
      false;  // With Key::kAddress: its sites are for listings of code, which find their own lines.
  bool call_tree = false;  // For a flame graph.
};

namespace internal {

inline constexpr Key kAllKeys[] = {Key::kSymbol,  Key::kLine,   Key::kAddress,  Key::kBinary,
                                   Key::kProcess, Key::kThread, Key::kCpu,      Key::kPage,
                                   Key::kType,    Key::kMember, Key::kVariable, Key::kMapping};
inline constexpr KeySet kNameKeys = {Key::kSymbol, Key::kLine, Key::kAddress};
inline constexpr KeySet kCodeKeys = {Key::kSymbol, Key::kLine, Key::kAddress, Key::kBinary};
inline constexpr KeySet kTypeKeys = {Key::kType, Key::kMember};
inline constexpr KeySet kDataKeys = {Key::kType, Key::kMember, Key::kVariable, Key::kMapping};
inline constexpr KeySet kThreadKeys = {Key::kProcess, Key::kThread};

// What annotated code is made from.
inline constexpr Query kListingQueries[] = {
    {.view = View::kSamples, .by = Key::kAddress, .also_by = {Key::kMember}, .listings = true},
    {.view = View::kMemory, .by = Key::kAddress, .listings = true},
    {.view = View::kBranches, .by = Key::kAddress, .listings = true},
};

constexpr KeySet KeysOf(Query query) {
  if (!query.by) return {};
  query.also_by.Add(*query.by);
  return query.also_by;
}

constexpr bool NeedsStacks(Query query) { return query.by && (query.callers || query.children); }

constexpr bool NeedsLayouts(Query query) {
  return query.layouts && query.view == View::kMemory && KeysOf(query).Meets(kTypeKeys);
}

}  // namespace internal
}  // namespace pmukit::ibs

#endif  // PMUKIT_IBS_PROFILE_QUERY_H_
