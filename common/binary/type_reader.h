#ifndef PMUKIT_COMMON_BINARY_TYPE_READER_H_
#define PMUKIT_COMMON_BINARY_TYPE_READER_H_

#include <elfutils/libdw.h>

#include <cstdint>
#include <deque>
#include <optional>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "pmukit/common/binary/data_type.h"
#include "pmukit/common/binary/dwarf_file.h"
#include "pmukit/common/binary/scope_index.h"
#include "pmukit/common/binary/type_names.h"

namespace pmukit::internal {

// Reads types from DWARF, each once, and keeps them. A type is of Kind::kUnknown if it holds
// itself, nests past kDeepestType, or has over 65,536 members or 2^47 bytes. It is for one thread
// at a time. The types that it takes must be its own.
class TypeReader {
 public:
  // Each type that it gives is one.
  struct Type : DataType {
    Dwarf_Die entry = {};
    int height = 1;                        // How deep it nests.
    std::optional<Dwarf_Die> target = {};  // Of a pointer, and
    const DataType* pointee = nullptr;     // that once it has been read.
    bool has_data = true;                  // Or else it is empty, and so are all its members.
    bool has_pointer = false;
  };

  TypeReader(ScopeIndex& scopes, DwarfFile& file) : scopes_(scopes), file_(file) {}

  // Never null. None stands for void.
  const DataType* Read(std::optional<Dwarf_Die> entry);
  const DataType* PointeeOf(const DataType& pointer);
  // What the function returns that a pointer leads to, or that has this place in a class's vtable.
  const DataType* ResultOf(const DataType& pointer);
  const DataType* ResultOf(const DataType& record, uint64_t slot);
  bool HasRoomAround(const DataType& record, int64_t offset, Dwarf_Die user);  // As in ScopeIndex.
  bool HasArraysOf(const DataType& record, Dwarf_Die user);                    // Likewise.
  // The distinct structs, classes and unions.
  std::vector<const DataType*> Named(std::string_view name);

  // Whether any type was damaged, or past a limit.
  bool met_damage() const { return met_damage_; }

 private:
  // These give null for a type that would reach past kDeepestType.
  const Type* Read(std::optional<Dwarf_Die> entry, int depth);
  const Type* ReadPlain(Dwarf_Die entry, Dwarf_Die named, int depth);
  const Type* ReadArray(Type type, int depth);
  const Type* ReadRecord(Type type, int depth);

  // The same type, but its first pointer leads to another.
  const DataType* PointingTo(std::optional<Dwarf_Die> pointee, const DataType& original);
  std::optional<Dwarf_Die> DefinitionOf(Dwarf_Die declaration);
  const Type* Keep(Type type);
  const Type* Damaged(Type type);

  ScopeIndex& scopes_;
  DwarfFile& file_;
  TypeNames names_{scopes_};
  std::deque<Type> types_;
  absl::flat_hash_map<const void*, const Type*> by_entry_;
  absl::flat_hash_map<const void*, std::optional<Dwarf_Die>> definitions_;  // By their names.
  const Type* const void_ = Keep({{.name = "void"}});
  const Type* const vtable_pointer_ =
      Keep({{.kind = DataType::Kind::kPointer, .name = "void*", .size = 8, .alignment = 8}});
  bool met_damage_ = false;
};

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_BINARY_TYPE_READER_H_
