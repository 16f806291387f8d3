#ifndef PMUKIT_IBS_LAYOUT_TYPE_LAYOUT_H_
#define PMUKIT_IBS_LAYOUT_TYPE_LAYOUT_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

// What `ibs layout` finds, as plain values. Sizes and offsets are in bytes, and a cache line
// has 64.
namespace pmukit::ibs {

// A hot member is used in many of the visits to an object, or has much of the miss latency. A cold
// one is hardly ever read. It is unknown for one that takes no room, and for one that looks cold
// while accesses without a member may be its own.
enum class Heat : uint8_t { kCold, kWarm, kHot, kUnknown };

struct MemberLayout {
  std::string name;
  std::string type;
  std::string base = {};  // The class that it is inherited from, if any.
  uint64_t offset = 0;
  uint64_t size = 0;        // A bit field has the bytes that hold any of its bits.
  uint32_t bit_offset = 0;  // From the lowest bit of the byte at `offset`.
  uint32_t bit_size = 0;    // 0 unless it is a bit field.
  uint64_t hole_bits = 0;   // What is unused after it. For the last, that is the type's padding.

  uint64_t loads = 0;
  uint64_t stores = 0;
  std::optional<double> latency_share = {};  // Of its type's miss latency.
  uint64_t writers = 0;  // The most threads of one process that wrote it, in any objects.
  Heat heat = Heat::kCold;
};

// What a layout costs.
struct LayoutCost {
  uint64_t size = 0;
  uint64_t hot_lines = 0;  // Those with hot bytes, in an object that starts on a cache line.
  // The mean that one function touches in one object, wherever objects start.
  double lines_per_visit = 0;
};

// Members are given by their numbers in TypeLayout::members.
struct LayoutAdvice {
  enum class Kind : uint8_t {
    kNone,     // None can be given, for the reason in the message.
    kKeep,     // The layout is good already.
    kReorder,  // Follow `order`. `members` are the hot ones.
    kPad,      // Start a cache line at each of `members`, in `order` if one was found.
    kSplit,    // Move `members`, which are cold, out. It builds on any earlier advice.
    kAlign,    // Align the objects, or else the parts of `members`.
    kShard,    // Several threads write the same bytes of `members`, so give each thread its own.
  };
  struct Move {
    size_t member;
    uint64_t offset;  // The new one.
  };

  Kind kind;
  std::string message;  // For people.
  std::vector<size_t> members = {};
  std::vector<Move> order = {};  // Inherited members and a vtable pointer stay, and are not in it.
  std::optional<LayoutCost> after = {};
};

// A struct, class or union. Its samples include those of objects that lie inside other types.
struct TypeLayout {
  std::string name;
  std::string keyword;  // "struct", "class" or "union".
  uint64_t alignment = 1;
  LayoutCost cost = {};

  uint64_t samples = 0;
  uint64_t loads = 0;
  uint64_t stores = 0;
  uint64_t unassigned = 0;                   // Samples of no one member, such as some of a union's.
  std::optional<double> latency_share = {};  // Of all miss latency.

  std::vector<MemberLayout> members = {};  // By offset.
  std::vector<LayoutAdvice> advice = {};   // It is never empty.
  uint64_t fingerprint = 0;  // It tells types of one name apart, but differs from run to run.
  bool is_by_clock = false;  // Its shares, and its members', are then of the waiting for memory.
};

}  // namespace pmukit::ibs

#endif  // PMUKIT_IBS_LAYOUT_TYPE_LAYOUT_H_
