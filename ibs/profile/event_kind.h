#ifndef PMUKIT_IBS_PROFILE_EVENT_KIND_H_
#define PMUKIT_IBS_PROFILE_EVENT_KIND_H_

#include <cstdint>
#include <string>

namespace pmukit::ibs::internal {

// What an event's periods count. Those of two kinds are never added.
struct EventKind {
  std::string key;            // Equal for the same event in any capture, however it was spelt.
  std::string name;           // As the user gave it.
  std::string modes = {};     // Such as " in user code".
  std::string setting = {};   // With all that chooses its samples, for people.
  bool follows_time = false;  // It counts cycles or nanoseconds, so slow code has more samples.
  bool times_loads = false;
  bool is_clock = false;
  bool is_ibs = false;
  double most_per_ns = 0;  // One CPU counts no faster.
  uint32_t id = 0;         // In a profile, in the order in which its captures list their events.
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_PROFILE_EVENT_KIND_H_
