#ifndef PMUKIT_COMMON_ACCESS_COURSE_H_
#define PMUKIT_COMMON_ACCESS_COURSE_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "pmukit/common/access/waiter.h"

namespace pmukit::internal {

// How the address of an access changes from one round of a loop to the next. Instructions are given
// by their offsets in the file.
struct Course {
  // An address that is made of several parts has the last kind that any of them has.
  enum class Kind : uint8_t {
    kFixed,
    kPassed,    // It comes from the function's arguments, and no loop of a caller was found.
    kSteps,     // `a[i]`
    kComputed,  // `a[hash(i)]`
    kLookup,    // `a[order[i]]`, or `pointers[i]->x`
    kSearch,    // The range is halved, or the index doubled, as in a binary search or a heap.
    kLinks,     // `p = p->next`, or what hangs from such a node.
  };

  struct Bytes {
    int64_t offset;
    uint64_t count;
  };

  struct Chain {
    std::vector<uint64_t> links = {};  // The loads that lead to the next node.
    // The loads that lead to the first node, the last one first.
    std::vector<uint64_t> lead_in = {};
    bool forks = false;            // A node has several links, as in a tree.
    bool may_stop_early = false;   // As a search does.
    bool starts_in_table = false;  // As in a hash table, whose bucket is the last of `lead_in`.
    bool is_recursive = false;
    bool only_walks = false;  // The loop reads nothing but the links.
  };

  // What runs in each round, in the function of the access and in those that call it.
  struct Round {
    // The branch that decides whether the loop goes on, or the function's start if there is none.
    uint64_t end = 0;
    bool is_loop = false;
    uint32_t instructions = 0;
    bool is_straight = true;  // It has no call, branch or loop inside it.
    bool prefetches = false;
    bool is_in_caller = false;
    std::vector<uint64_t> accesses = {};  // The first few hundred, in the access's own function.
  };

  Kind kind = Kind::kFixed;

  // Of kSteps: the step in bytes, or else a register that holds it while the access runs.
  std::optional<int64_t> step = {};
  std::optional<AddressFormula::Part> step_register = {};
  uint64_t bytes_used = 0;  // By all the round's accesses through the same pointer.

  // Of kLookup and kLinks: the loads between the loop's own variable and the access, in order.
  std::vector<uint64_t> feeders = {};
  bool is_pointer = false;              // The last of those gave a pointer, and no index.
  bool feeder_steps = false;            // The first of them goes through an array in order.
  std::optional<uint8_t> counter = {};  // A register that steps meanwhile, as the access finds it.
  bool is_mixed = false;                // More than a sum was made of it, such as a hash.

  bool is_of_routine = false;  // The address is a pointer that is passed to one.
  // If the access is of a copy to the frame: all that is then read, by its distance from the
  // address.
  std::vector<Bytes> reads_of_copy = {};

  Chain chain = {};
  Round round = {};
};

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_ACCESS_COURSE_H_
