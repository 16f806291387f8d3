#ifndef PMUKIT_IBS_SYMBOLS_TEXT_SYMBOLS_H_
#define PMUKIT_IBS_SYMBOLS_TEXT_SYMBOLS_H_

#include <cstdint>
#include <optional>
#include <string_view>

#include "absl/status/statusor.h"
#include "pmukit/common/io/input.h"
#include "pmukit/common/io/text_file.h"
#include "pmukit/ibs/symbols/address_space.h"
#include "pmukit/ibs/symbols/symbol_table.h"

// The two lists of symbols that are text. Each may have up to 1 GiB, and a title above its first
// symbol.
namespace pmukit::ibs::internal {

// perf-PID.map: "START SIZE NAME" in hex. Later lines cover earlier ones.
class JitMap {
 public:
  static absl::StatusOr<JitMap> Read(Input input);

  std::string_view Find(uint64_t address) const;

 private:
  explicit JitMap(pmukit::internal::TextFile file) : file_(std::move(file)) {}

  pmukit::internal::TextFile file_;
  AddressSpace<std::string_view> names_;
};

// /proc/kallsyms or System.map: "ADDRESS TYPE NAME", and then "[MODULE]" for a module's.
class Kallsyms {
 public:
  static absl::StatusOr<Kallsyms> Read(Input input);

  // `module` is empty for the kernel itself. A symbol of another is not given.
  std::string_view Find(uint64_t address, std::string_view module) const;
  std::optional<uint64_t> AddressOf(std::string_view name) const;

 private:
  explicit Kallsyms(pmukit::internal::TextFile file) : file_(std::move(file)) {}

  pmukit::internal::TextFile file_;
  SymbolTable table_;  // Its names end with the module.
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_SYMBOLS_TEXT_SYMBOLS_H_
