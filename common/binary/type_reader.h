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
  TypeReader(ScopeIndex& scopes, DwarfFile& file) : scopes_(scopes), file_(file) {}

  // Never null. None stands for void.
  const DataType* Read(std::optional<Dwarf_Die> entry);
  const DataType* PointeeOf(const DataType& pointer);
  // What the function returns that a pointer leads to, or that has this place in a class's vtable.
  const DataType* ResultOf(const DataType& pointer);
  const DataType* ResultOf(const DataType& record, uint64_t slot);
  bool HasRoomAround(const DataType& record, int64_t offset);  // As in ScopeIndex.
  bool HasArraysOf(const DataType& record);                    // Likewise.
  // The distinct structs, classes and unions.
  std::vector<const DataType*> Named(std::string_view name);

  // Whether any type was damaged, or past a limit.
  bool met_damage() const { return met_damage_; }

 private:
  struct Type : DataType {
    Dwarf_Die entry = {};
    int height = 1;  // How deep it nests.
    const DataType* pointee = nullptr;
  };

  // These give null for a type that would reach past kDeepestType.
  const Type* Read(std::optional<Dwarf_Die> entry, int depth);
  const Type* ReadPlain(Dwarf_Die entry, Dwarf_Die named, int depth);
  const Type* ReadArray(Type type, int depth);
  const Type* ReadRecord(Type type, int depth);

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
  bool met_damage_ = false;
};

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_BINARY_TYPE_READER_H_
