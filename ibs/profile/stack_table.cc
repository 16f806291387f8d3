#include "pmukit/ibs/profile/stack_table.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "absl/hash/hash.h"

namespace pmukit::ibs::internal {

bool StackTable::SlotEqual::operator()(const Slot& slot, const Wanted& wanted) const {
  if (slot.hash != wanted.hash) return false;
  const Stack& stack = wanted.stacks[slot.index];
  return stack.thread_name == wanted.stack.thread_name && stack.event == wanted.stack.event &&
         std::ranges::equal(stack.frames, wanted.stack.frames);
}

bool StackTable::AddInPlace(const Stack& stack, size_t hash) {
  const auto found = slots_.find(Wanted{hash, stack, stacks_});
  if (found == slots_.end()) {
    stacks_.push_back(stack);
    slots_.insert({hash, stacks_.size() - 1});
    return true;
  }
  Stack& sum = stacks_[found->index];
  for (size_t i = 0; i < sum.weights.size(); ++i) sum.weights[i] += stack.weights[i];
  sum.first = std::min(sum.first, stack.first);
  return false;
}

std::span<const Frame> StackTable::Keep(std::span<const Frame> frames) {
  if (frames.size() >= room_.size() || blocks_.back().use_count() > 1) {
    const size_t size = std::max<size_t>(frames.size(), 1 << 15);
    room_ = {blocks_.emplace_back(std::make_unique_for_overwrite<Frame[]>(size)).get(), size};
  }
  std::ranges::copy(frames, room_.begin());
  return std::exchange(room_, room_.subspan(frames.size())).first(frames.size());
}

void StackTable::Add(const Stack& stack) {
  const std::string_view bytes(reinterpret_cast<const char*>(stack.frames.data()),
                               stack.frames.size_bytes());
  if (AddInPlace(stack, absl::HashOf(stack.thread_name, bytes))) {
    stacks_.back().frames = Keep(stack.frames);
  }
}

void StackTable::Merge(StackTable other) {
  if (stacks_.empty()) return void(*this = std::move(other));
  for (const Slot& slot : other.slots_) AddInPlace(other.stacks_[slot.index], slot.hash);
  blocks_.insert(blocks_.begin(), other.blocks_.begin(), other.blocks_.end());
}

std::vector<Stack> StackTable::TakeStacks() {
  decltype(slots_)().swap(slots_);
  return std::exchange(stacks_, {});
}

}  // namespace pmukit::ibs::internal
