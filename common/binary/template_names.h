#ifndef PMUKIT_COMMON_BINARY_TEMPLATE_NAMES_H_
#define PMUKIT_COMMON_BINARY_TEMPLATE_NAMES_H_

#include <elfutils/libdw.h>

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/node_hash_map.h"

namespace pmukit::internal {

// Whether a struct is a template whose name has no arguments, as under -gsimple-template-names.
bool LacksArguments(Dwarf_Die record);

// Gives such names their arguments, as clang would have written them. It is for one thread at a
// time.
class TemplateNames {
 public:
  using PathOf = std::function<std::vector<std::string_view>(Dwarf_Die)>;

  // `path_of` gives the parts of a qualified name, and may ask this in turn.
  explicit TemplateNames(PathOf path_of) : path_of_(std::move(path_of)) {}

  // Without its scopes. It lives as long as this does.
  std::string_view Of(Dwarf_Die record);

 private:
  void AddArguments(Dwarf_Die parent, std::vector<std::string>& arguments);
  std::string WriteValue(Dwarf_Die parameter);
  // `inner` is the part of the declarator that has been written.
  std::string Write(std::optional<Dwarf_Die> type, const std::string& inner);
  std::string WriteFunction(Dwarf_Die function, const std::string& inner);

  const PathOf path_of_;
  absl::node_hash_map<const void*, std::string> names_;
  int depth_ = 0;
  int parts_left_ = 0;
};

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_BINARY_TEMPLATE_NAMES_H_
