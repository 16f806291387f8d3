#ifndef PMUKIT_COMMON_ACCESS_LEAD_H_
#define PMUKIT_COMMON_ACCESS_LEAD_H_

#include <cstdint>
#include <optional>
#include <span>

#include "absl/container/flat_hash_set.h"
#include "absl/functional/function_ref.h"
#include "pmukit/common/access/binary_data.h"
#include "pmukit/common/access/member_path.h"
#include "pmukit/common/binary/data_info.h"

namespace pmukit::internal {

// The variable that an object is, or is a part of.
struct Home {
  friend bool operator==(const Home&, const Home&) = default;

  Access::Storage storage = Access::Storage::kUnknown;
  std::optional<uint64_t> variable = {};  // A local one's number, or another's address.
};

// A place in an object: `offset`, plus some multiple of `stride`.
struct Pointer {
  // What may lie beside the object.
  enum class Neighbours : uint8_t {
    kNone,     // Nothing that the pointer may reach.
    kIndexed,  // More of its type, but a constant offset past its end more likely follows a cast.
    kAny,
  };

  friend bool operator==(const Pointer&, const Pointer&) = default;

  const DataType* type = nullptr;
  int64_t offset = 0;
  uint64_t stride = 0;
  Neighbours neighbours = Neighbours::kAny;
  Home home = {};
};

// One thing that an address may be.
struct Lead : Pointer {
  // Where the function says so, from the best place to the worst.
  enum class Said : uint8_t {
    kHere,
    kBefore,  // On every way here.
    kSoon,    // Further on in this block.
    kAfter,   // Somewhere that only this leads to.
    kElsewhere,
  };

  Said said = Said::kHere;
  uint64_t nearness = 0;  // Among those said kBefore, or kSoon.
};

struct Finding {
  Pointer pointer;  // Its type is no array, and its offset leads to `member`.
  MemberPath member;
};

// Whether a place outside a struct is in another of its type, as in an array.
using IsInNeighbour = absl::FunctionRef<bool(const Pointer&)>;

// What an access touches, unless no lead fits it, or leads that are equally good disagree.
std::optional<Finding> ChooseForAccess(std::span<const Lead> leads, const Use& use, bool wants_text,
                                       IsInNeighbour is_in_neighbour);

// Likewise for a pointer that is only being passed on.
std::optional<Pointer> ChoosePointer(std::span<const Lead> leads);

// What both have in common. `is_step` says that the second comes round a loop from the first.
std::optional<Pointer> Join(const Pointer& a, const Pointer& b, bool is_step);

// What lies beside the structs that one function points to. `p[1].first` and `*(long*)(p + 1)` are
// the same instruction, so only other signs tell an array's next element from a header's payload.
class NeighbourJudge {
 public:
  // `info` must outlive it.
  NeighbourJudge(DataInfo& info, Dwarf_Die function) : info_(info), function_(function) {}

  // Takes note of an access of the function.
  void Observe(const Lead& lead, uint16_t bytes);

  // Whether an access of `bytes` at a place outside a struct is in another of its type.
  bool IsInNeighbour(const Pointer& place, uint16_t bytes) const;

 private:
  DataInfo& info_;
  const Dwarf_Die function_;
  // These are fingerprints of types.
  absl::flat_hash_set<uint64_t> indexed_;  // The function goes from one object to another.
  absl::flat_hash_set<uint64_t> headers_;  // What follows one does not fit its members.
};

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_ACCESS_LEAD_H_
