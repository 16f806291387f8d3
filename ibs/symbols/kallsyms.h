#ifndef PMUKIT_IBS_SYMBOLS_KALLSYMS_H_
#define PMUKIT_IBS_SYMBOLS_KALLSYMS_H_

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "pmukit/common/binary/symbol_table.h"
#include "pmukit/common/io/input.h"
#include "pmukit/ibs/symbols/binary_loader.h"

namespace pmukit::ibs::internal {

// /proc/kallsyms or System.map: "ADDRESS TYPE NAME", and then "[MODULE]" for a module's. Any thread
// may use it.
class Kallsyms {
 public:
  static absl::StatusOr<std::shared_ptr<Kallsyms>> Read(Input input);

  // `module` is empty for the kernel itself. A symbol of another is not given.
  std::string_view Find(uint64_t address, std::string_view module) const;
  std::optional<uint64_t> AddressOf(const std::string& name);

 private:
  std::shared_ptr<const void> owner_;
  std::string_view text_;
  pmukit::internal::SymbolTable table_;  // Its names end with the module.
  std::mutex mutex_;
  std::map<std::string, std::optional<uint64_t>> addresses_;  // Those asked for so far.
};

// The names that `list` has for the kernel or a module, which may be of another boot.
absl::StatusOr<std::shared_ptr<BinaryNames>> KernelNames(std::shared_ptr<Kallsyms> list,
                                                         const Binary& binary);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_SYMBOLS_KALLSYMS_H_
