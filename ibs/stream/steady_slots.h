#ifndef PMUKIT_IBS_STREAM_STEADY_SLOTS_H_
#define PMUKIT_IBS_STREAM_STEADY_SLOTS_H_

#include <cstdint>
#include <map>
#include <optional>
#include <tuple>
#include <utility>

#include "pmukit/common/access/waiter.h"
#include "pmukit/common/binary/unwind_rule.h"
#include "pmukit/ibs/stream/stretch.h"

namespace pmukit::ibs::internal {

// Pointers in memory that kept one value for a while, as an argument does on the stack of code that
// is not optimised. Samples that show such a pointer give the address to those that have lost it.
class SteadySlots {
 public:
  using Registers = pmukit::internal::Registers;
  using Slot = pmukit::internal::Waiter::Slot;

  // Takes the samples of one batch.
  class Builder {
   public:
    void Add(int32_t tid, uint64_t time, const Slot& seen, const Registers& registers);
    SteadySlots Build() const;

   private:
    struct Sightings {
      uint64_t pointer;
      uint64_t count = 0;
      bool agree = true;
      Stretch when = {};
    };

    std::map<std::pair<int32_t, uint64_t>, Sightings> slots_;  // By thread and address.
  };

  void Merge(const SteadySlots& other) {
    pointers_.insert(other.pointers_.begin(), other.pointers_.end());
  }

  // 0 if it is not known.
  uint64_t AddressOf(int32_t tid, uint64_t time, const Slot& lost,
                     const Registers& registers) const;

 private:
  // From the thread, the slot's address, the last time and the first.
  std::map<std::tuple<int32_t, uint64_t, uint64_t, uint64_t>, uint64_t> pointers_;
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_STREAM_STEADY_SLOTS_H_
