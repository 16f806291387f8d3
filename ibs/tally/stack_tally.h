#ifndef PMUKIT_IBS_TALLY_STACK_TALLY_H_
#define PMUKIT_IBS_TALLY_STACK_TALLY_H_

#include <cstdint>
#include <string>
#include <vector>

#include "pmukit/ibs/profile/stack_table.h"
#include "pmukit/ibs/stream/placer.h"

namespace pmukit::ibs::internal {

// One worker's stacks. Places are named as they come, so that stacks which show only functions are
// not kept apart by their instructions.
class alignas(64) StackTally {
 public:
  // It has the names in which stacks are told apart. Without one, they are told apart by place, and
  // a place stands for the functions that are inlined there too.
  using Rename = const std::string* (*)(const std::string* name, NamePool& names);

  StackTally(Rename rename, NamePool& names) : rename_(rename), names_(&names) {}

  void Add(const Placer& placer, const EventKind& event);

  StackTable table;

 private:
  static constexpr Frame kNoFrame = UINT32_MAX;

  Rename rename_;
  NamePool* names_;
  std::vector<Frame> frame_of_;                   // By place.
  std::vector<const std::string*> thread_names_;  // By context.
  std::vector<Frame> frames_;
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_TALLY_STACK_TALLY_H_
