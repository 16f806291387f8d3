#ifndef PMUKIT_IBS_PROFILE_STACK_TABLE_H_
#define PMUKIT_IBS_PROFILE_STACK_TABLE_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "pmukit/ibs/profile/site.h"
#include "pmukit/ibs/profile/tally.h"

namespace pmukit::ibs::internal {

// The id of whatever tells frames apart, such as a function's name or a place.
using Frame = uint32_t;

// Sums of periods, and of periods times miss latency.
using StackWeights = std::array<Weight, 2>;

struct Stack {
  StackWeights weights;
  const std::string* thread_name;
  std::span<const Frame> frames;  // From the innermost.
  Moment first;
  uint32_t event;
};

// Adds up equal stacks.
class StackTable {
 public:
  // It copies the frames if they are new.
  void Add(const Stack& stack);
  void Merge(StackTable other);

  // In no order. Their frames live as long as the table.
  const std::vector<Stack>& stacks() const { return stacks_; }
  std::vector<Stack> TakeStacks();

 private:
  struct Slot {
    size_t hash;
    size_t index;
  };

  // Returns whether it was new, and so is now the last of `stacks_`.
  bool AddInPlace(const Stack& stack, size_t hash);
  std::span<const Frame> Keep(std::span<const Frame> frames);

  struct SlotHash {
    using is_transparent = void;
    size_t operator()(const auto& slot) const { return slot.hash; }
  };
  // A stack that is sought among `stacks`.
  struct Wanted {
    size_t hash;
    const Stack& stack;
    const std::vector<Stack>& stacks;
  };
  struct SlotEqual {
    using is_transparent = void;
    bool operator()(const Slot& a, const Slot& b) const { return a.index == b.index; }
    bool operator()(const Slot& slot, const Wanted& wanted) const;
  };

  absl::flat_hash_set<Slot, SlotHash, SlotEqual> slots_;
  std::vector<Stack> stacks_;
  std::vector<std::shared_ptr<Frame[]>> blocks_;  // Copies of the table share them.
  std::span<Frame> room_;                         // In the last.
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_PROFILE_STACK_TABLE_H_
