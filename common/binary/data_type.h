#ifndef PMUKIT_COMMON_BINARY_DATA_TYPE_H_
#define PMUKIT_COMMON_BINARY_DATA_TYPE_H_

#include <cstdint>
#include <string>
#include <vector>

namespace pmukit::internal {

// How a type lies in memory. Typedefs and qualifiers are seen through. A type holds its members and
// elements, but only names what it points to, so types form no cycle. They nest at most
// kDeepestType deep. Sizes and offsets are in bytes, and names are plain text.
struct DataType {
  enum class Kind : uint8_t {
    kUnknown,  // void, a function, or a type that is only declared, damaged or past a limit.
    kInteger,  // Also bool and char.
    kFloat,
    kEnum,
    kPointer,  // Also a reference.
    kArray,
    kStruct,
    kClass,
    kUnion,
  };

  struct Member {
    // A virtual base has no fixed offset; its `offset` and `size` are 0.
    enum class Role : uint8_t { kField, kBase, kVirtualBase, kVtablePointer };

    std::string name = {};           // Empty for a base class, and an anonymous struct or union.
    std::string type_name = {};      // As it was declared, such as "const uint32_t*".
    const DataType* type = nullptr;  // Never null.
    uint64_t offset = 0;
    // That of its type, or, if that is kUnknown, the room up to the next member. A bit field has
    // the bytes that hold any of its bits. An empty base class has none, and neither has an empty
    // member that shares its address with another, as [[no_unique_address]] allows.
    uint64_t size = 0;
    uint32_t bit_offset = 0;  // From the lowest bit of the byte at `offset`, so below 8.
    uint32_t bit_size = 0;    // 0 unless it is a bit field.
    uint32_t alignment = 1;   // Its type's, unless it was declared with more, or is packed.
    Role role = Role::kField;
  };

  // A virtual base, direct or not.
  struct VirtualBase {
    const DataType* type;
    uint64_t offset;  // In an object that is no base of another. It is 0 if it is not known.
    int64_t slot;     // Where the vtable has its true offset. Likewise.
  };

  // Where a struct, class or union was declared. Equal types may have several origins.
  struct Origin {
    friend bool operator==(const Origin&, const Origin&) = default;

    bool may_be_c = false;
    bool is_rust = false;
    bool is_system = false;  // In a header of the system or the compiler, or a language's library.
    bool is_go = false;
  };

  bool has_members() const { return kind >= Kind::kStruct; }

  Kind kind = Kind::kUnknown;
  // With its namespaces and classes, and no "struct". One without a name has its typedef's.
  std::string name = {};
  uint64_t size = 0;
  uint32_t alignment = 1;
  std::vector<Member> members = {};   // By offset, and then as declared. Each lies within `size`.
  const DataType* element = nullptr;  // Of an array.
  uint64_t count = 0;                 // Of an array's elements. 0 if it has no bound.
  // What a template that is only a buffer of bytes is there to hold, as in a node of std::map.
  const DataType* contents = nullptr;
  std::vector<VirtualBase> virtual_bases = {};
  bool is_tagged = false;  // The union is an enum of Rust: its members are its tag and variants.
  // A hash of all the above. It differs from run to run, so nothing may be sorted by it.
  uint64_t fingerprint = 0;
  Origin origin = {};
};

inline constexpr int kDeepestType = 64;

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_BINARY_DATA_TYPE_H_
