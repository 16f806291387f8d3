#ifndef PMUKIT_COMMON_BINARY_TYPE_NAMES_H_
#define PMUKIT_COMMON_BINARY_TYPE_NAMES_H_

#include <elfutils/libdw.h>

#include <optional>
#include <string>
#include <string_view>

#include "absl/container/node_hash_map.h"
#include "pmukit/common/binary/data_type.h"
#include "pmukit/common/binary/dwarf_file.h"
#include "pmukit/common/binary/language.h"
#include "pmukit/common/binary/scope_index.h"

namespace pmukit::internal {

// Writes types as C++ does. A name is plain text, and is cut short at 4,096 bytes or 64 parts. It
// is for one thread at a time.
class TypeNames {
 public:
  explicit TypeNames(ScopeIndex& scopes) : scopes_(scopes) {}

  // It lives as long as this does.
  const std::string& Of(std::optional<Dwarf_Die> type);

 private:
  // `inner` is the part of the declarator that has been written.
  std::string Write(std::optional<Dwarf_Die> type, const std::string& inner);
  std::string WriteParameters(Dwarf_Die function);

  ScopeIndex& scopes_;
  absl::node_hash_map<const void*, std::string> names_;
  int parts_left_ = 0;
};

// A name from DWARF as plain text, of at most about 4,096 bytes.
std::string ShownName(std::string_view name);

// The parts of a qualified name.
ScopeIndex::Path SplitName(std::string_view name);

// Of a DW_TAG_subrange_type. It is 0 if there is no fixed bound.
uint64_t CountOf(Dwarf_Die range);

// Of the struct, class or union that `record` defines, whose qualified name is `name`.
DataType::Origin OriginOf(Dwarf_Die record, std::string_view name, Language language,
                          DwarfFile& file);

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_BINARY_TYPE_NAMES_H_
