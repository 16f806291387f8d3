#ifndef PMUKIT_COMMON_ACCESS_TEST_BINARY_H_
#define PMUKIT_COMMON_ACCESS_TEST_BINARY_H_

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "pmukit/common/access/module_data.h"
#include "pmukit/common/binary/module.h"

namespace pmukit::test {

// The bytes of what `command`, a compiler and its flags, makes of C++ source.
std::string Compile(std::string_view command, std::string_view source);

// A binary, and what is inferred of its functions.
class TestBinary {
 public:
  explicit TestBinary(std::string bytes);

  // Each as [VARIABLE:]TYPE[.MEMBER], or as `?` if it is unknown. The compiler's own data, spills
  // and operations on the stack are left out.
  std::set<std::string> Touches(std::string_view function);

  // Each as ARRAY:TYPE, of those that are in a known array.
  std::set<std::string> Arrays(std::string_view function);

  pmukit::internal::Module& module() { return module_; }
  internal::ModuleData& data() { return data_; }
  const std::set<std::string>& warnings() const { return warnings_; }

 private:
  std::vector<internal::Access> AccessesOf(std::string_view function);

  std::vector<pmukit::internal::SymbolTable::Symbol> functions_;
  pmukit::internal::Module module_;
  std::set<std::string> warnings_;
  internal::ModuleData data_;
};

}  // namespace pmukit::test

#endif  // PMUKIT_COMMON_ACCESS_TEST_BINARY_H_
