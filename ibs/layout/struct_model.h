#ifndef PMUKIT_IBS_LAYOUT_STRUCT_MODEL_H_
#define PMUKIT_IBS_LAYOUT_STRUCT_MODEL_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

// A struct and its use, as plain values. The advice needs no more than this.
namespace pmukit::ibs::internal {

constexpr uint64_t RoundUp(uint64_t value, uint64_t unit) {
  return (value + unit - 1) / unit * unit;
}

struct Field {
  enum class Anchor : uint8_t {
    kNone,
    kFixed,  // Such as a vtable pointer, or a member of a base class.
    kFirst,  // It is declared, but code may rely on its offset.
    kLast,   // A flexible array, or the virtual bases.
  };

  bool is_bit_field() const { return unit_bytes != 0; }

  std::string name;
  uint64_t bit_offset = 0;
  uint64_t bits = 0;
  uint64_t alignment = 1;
  uint64_t unit_bytes = 0;  // Of a bit field: the size of its declared type.
  Anchor anchor = Anchor::kNone;
};

struct StructShape {
  std::vector<Field> fields;  // By offset.
  uint64_t size = 0;
  uint64_t alignment = 1;
  uint64_t first_free_byte = 0;  // Where the fixed fields end.
  bool is_union = false;
  bool is_foreign = false;  // The user cannot change it.
  bool may_be_c = false;
  bool is_rust = false;
  bool is_go = false;
  std::string twin = {};  // The type that shares its kFirst fields, if that is why they stay.
};

// What one function did to one field, in all objects. Amounts are weighted by period.
struct Touch {
  size_t function;  // From 0.
  size_t field;
  // The bytes that it reached, from the field's first.
  uint64_t first_byte;
  uint64_t end_byte;
  double loads = 0;
  double stores = 0;
  double latency = 0;
  bool is_indexed = false;  // Each access reached only some element of those bytes.
};

// One sample, with its real address.
struct ObjectAccess {
  int64_t pid;
  int32_t tid;
  uint64_t address;
  std::optional<uint64_t> object;  // Its start. An array's element does not tell that.
  size_t field;
  bool is_store = false;
  bool hit_modified = false;
  bool is_locked = false;
};

struct StructUse {
  uint64_t samples = 0;
  uint64_t misses = 0;
  double latency_share = 0;  // Of that of all types.
  bool has_many_writers = false;
  bool may_be_on_heap = false;
  bool may_have_unseen_uses = false;        // Much miss latency, beside its own, has no type.
  bool is_by_clock = false;                 // It seldom sees an access that hits.
  bool misses_overlap = false;              // Those on the members of one object.
  std::vector<size_t> untyped = {};         // The fields in which accesses without a member fell.
  std::vector<Touch> touches = {};          // By function, and then by field.
  std::vector<ObjectAccess> accesses = {};  // A fair choice of the samples.
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_LAYOUT_STRUCT_MODEL_H_
