#ifndef PMUKIT_IBS_EXPORT_STACK_TABLE_H_
#define PMUKIT_IBS_EXPORT_STACK_TABLE_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "pmukit/ibs/export/stack_weights.h"
#include "pmukit/ibs/symbols/place.h"

namespace pmukit::ibs::internal {

// Whatever a format tells frames apart by, such as a place or a name. Equal ones are one object.
using Frame = const void*;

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
  std::vector<std::unique_ptr<Frame[]>> blocks_;
  std::span<Frame> room_;
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_EXPORT_STACK_TABLE_H_
