#ifndef PMUKIT_IBS_PROFILE_CODE_USES_H_
#define PMUKIT_IBS_PROFILE_CODE_USES_H_

#include <array>
#include <cstdint>
#include <map>
#include <string_view>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "pmukit/ibs/profile/binary.h"
#include "pmukit/ibs/profile/data_site.h"
#include "pmukit/ibs/profile/fair_choice.h"
#include "pmukit/ibs/profile/footprint.h"
#include "pmukit/ibs/profile/site.h"
#include "pmukit/ibs/profile/tally.h"

namespace pmukit::ibs::internal {

// What each instruction waited for, which is what advice on access patterns needs.

// An instruction in any reading of a capture: its module, and its offset there.
using CodeKey = std::pair<uint32_t, uint64_t>;

struct PickedRegisters {
  friend auto operator<=>(const PickedRegisters&, const PickedRegisters&) = default;

  uint64_t rank;
  uint64_t address;                 // 0 if it is not known.
  std::array<uint64_t, 17> values;  // By DWARF's numbers.
};

// A clock's costs are time. Those of IBS are latencies times periods.
struct WaitingCode {
  void Merge(const WaitingCode& other);

  const Function* function = nullptr;
  std::string_view routine;  // If the key stands for a pointer that the function passes to one.
  uint64_t waits = 0;
  Weight cost = 0;
  Weight contended_cost = 0;
  Weight refill_cost = 0;  // Of the TLB. It is a part of `cost`.
  Weight small_page_refill_cost = 0;
  absl::flat_hash_map<const DataSite*, Weight> cost_by_data;
  Footprint footprint;  // Its addresses, or if those are lost the pointers that it loaded.
  FairChoice<PickedRegisters, 15> registers;
};

// Of one event.
struct CodeUses {
  struct Sampled {
    const MappedBinary* binary = nullptr;
    Weight weight = 0;
  };

  absl::flat_hash_map<CodeKey, Sampled> sampled;  // Whether or not they waited.
  std::map<CodeKey, WaitingCode> waiting;
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_PROFILE_CODE_USES_H_
