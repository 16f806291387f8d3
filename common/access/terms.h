#ifndef PMUKIT_COMMON_ACCESS_TERMS_H_
#define PMUKIT_COMMON_ACCESS_TERMS_H_

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"

namespace pmukit::internal {

// A value in a function: one that is not known, its root, plus a constant. Wherever two terms have
// one root, they differ by their offsets alone.
struct Term {
  // The roots that every function has.
  enum : uint32_t { kUndefined, kZero, kImage, kThread, kFrame };

  bool is_defined() const { return root != kUndefined; }
  friend bool operator==(const Term&, const Term&) = default;

  uint32_t root = kUndefined;
  int32_t offset = 0;
};

// Where a root comes from.
struct Root {
  enum class Kind : uint8_t {
    kFixed,
    kFrame,    // The canonical frame address, or the stack pointer once instruction `a` has set it.
    kEntry,    // What register `b` holds at the start of block `a`.
    kResult,   // What instruction `a` puts in register `b`.
    kLoaded,   // What instruction `a` loads.
    kMerge,    // What the predecessors of block `a` leave in register or slot `b`.
    kChoice,   // Either operand of the conditional move `a`.
    kSum,      // Of the roots `a` and `b`.
    kProduct,  // Of the root `a` and the signed number `b`. It is no pointer, even if `b` is 1.
  };

  int32_t factor() const { return static_cast<int32_t>(b); }

  Kind kind = Kind::kFixed;
  uint32_t a = 0;
  uint32_t b = 0;
};

// Numbers roots, so that equal ones have one number. Arithmetic that overflows, or that has an
// undefined operand, gives an undefined term.
class Terms {
 public:
  const Root& operator[](uint32_t root) const { return roots_[root]; }
  size_t size() const { return roots_.size(); }

  Term Of(Root::Kind kind, uint32_t a, uint32_t b = 0);
  static Term At(uint32_t root, int64_t offset);
  Term Add(Term x, Term y);
  Term Multiply(Term x, int64_t factor);

 private:
  std::vector<Root> roots_ = {{}, {}, {}, {}, {Root::Kind::kFrame}};
  absl::flat_hash_map<std::pair<uint64_t, Root::Kind>, uint32_t> numbers_;
};

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_ACCESS_TERMS_H_
