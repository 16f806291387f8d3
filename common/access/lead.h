#ifndef PMUKIT_COMMON_ACCESS_LEAD_H_
#define PMUKIT_COMMON_ACCESS_LEAD_H_

#include <cstdint>
#include <optional>
#include <span>

#include "absl/functional/function_ref.h"
#include "pmukit/common/access/binary_data.h"
#include "pmukit/common/access/member_path.h"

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

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_ACCESS_LEAD_H_
