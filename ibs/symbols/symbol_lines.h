#ifndef PMUKIT_IBS_SYMBOLS_SYMBOL_LINES_H_
#define PMUKIT_IBS_SYMBOLS_SYMBOL_LINES_H_

#include <cstdint>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "pmukit/common/io/input.h"
#include "pmukit/common/io/text_file.h"

// What the lists of symbols that are text have in common. Each may have up to 1 GiB, and a title
// above its first symbol.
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

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_SYMBOLS_SYMBOL_LINES_H_
