#ifndef PMUKIT_IBS_SYMBOLS_FILE_SYMBOLS_H_
#define PMUKIT_IBS_SYMBOLS_FILE_SYMBOLS_H_

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "pmukit/ibs/symbols/symbol_source.h"

namespace pmukit::ibs {

struct SymbolPaths {
  std::string root = {};            // Where the recording machine's files are, if not at "/".
  std::string build_id_cache = {};  // perf keeps one in ~/.debug.
  std::optional<std::string> kallsyms = {};     // Otherwise the cache's, or the running kernel's.
  std::vector<std::string> debug_folders = {};  // More places for debug files, and for binaries.
  std::string debuginfod_cache = {};            // It is only read.
};

// Names from ELF files, DWARF, kallsyms and JIT maps. A file that is known not to be the
// one that ran is never used. Warnings of one kind are one, and those about more samples come
// first. It fails if `root`, `kallsyms` or a debug folder cannot be read.
absl::StatusOr<std::unique_ptr<SymbolSource>> OpenFileSymbols(SymbolPaths paths);

}  // namespace pmukit::ibs

#endif  // PMUKIT_IBS_SYMBOLS_FILE_SYMBOLS_H_
