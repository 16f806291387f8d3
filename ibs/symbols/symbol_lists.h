#ifndef PMUKIT_IBS_SYMBOLS_SYMBOL_LISTS_H_
#define PMUKIT_IBS_SYMBOLS_SYMBOL_LISTS_H_

#include <cstdint>
#include <memory>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "pmukit/common/binary/address_space.h"
#include "pmukit/common/binary/demangle.h"
#include "pmukit/common/io/input.h"
#include "pmukit/common/io/text_file.h"
#include "pmukit/ibs/symbols/binary_names.h"

// Lists of symbols that are text, such as a JIT's. Each may have up to 1 GiB, and a title above its
// first symbol.
namespace pmukit::ibs::internal {

struct SymbolLine {
  uint64_t address = 0;
  std::string_view second;
  std::string_view rest;
};

absl::StatusOr<pmukit::internal::TextFile> OpenSymbolList(Input input);

// `use` returns whether it understood the line, and `form` says what it expects. It goes on past a
// line that is not understood, and then fails with the first. A program may still be writing the
// last one, which is no fault.
absl::Status ForEachSymbolLine(const pmukit::internal::TextFile& file, std::string_view form,
                               absl::FunctionRef<bool(const SymbolLine&)> use);

// perf-PID.map: "START SIZE NAME" in hex. Later lines cover earlier ones.
class JitMap final : public BinaryNames {
 public:
  static absl::StatusOr<std::shared_ptr<JitMap>> Read(Input input);

  pmukit::internal::FunctionSpan FunctionAt(uint64_t address) override;
  // Names the first line that was skipped.
  const absl::Status& fault() const { return fault_; }

 private:
  std::shared_ptr<const void> text_;  // Not the file, since a process may hold only so many open.
  pmukit::internal::AddressSpace<std::string_view> symbols_;
  pmukit::internal::DemangledNames names_;
  absl::Status fault_;
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_SYMBOLS_SYMBOL_LISTS_H_
