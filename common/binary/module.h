#ifndef PMUKIT_COMMON_BINARY_MODULE_H_
#define PMUKIT_COMMON_BINARY_MODULE_H_

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "pmukit/common/base/spare_threads.h"
#include "pmukit/common/binary/data_info.h"
#include "pmukit/common/binary/debug_info.h"
#include "pmukit/common/binary/demangle.h"
#include "pmukit/common/binary/direct_call.h"
#include "pmukit/common/binary/dwarf_file.h"
#include "pmukit/common/binary/elf_file.h"
#include "pmukit/common/binary/function_ranges.h"
#include "pmukit/common/binary/go_table.h"
#include "pmukit/common/binary/loaded_image.h"
#include "pmukit/common/binary/part_finder.h"
#include "pmukit/common/binary/source_line.h"
#include "pmukit/common/binary/symbol_table.h"
#include "pmukit/common/binary/unwind_rule.h"

namespace pmukit::internal {

// One program or library, with its debug file. It answers by offset in the file, and reads each
// part only once that is needed. Any thread may use it.
class Module {
 public:
  enum class Symbols : uint8_t { kNone, kExported, kAll };

  // `debug_file` may be null. It borrows `threads` to read DWARF.
  Module(std::unique_ptr<ElfFile> file, std::unique_ptr<ElfFile> debug_file,
         std::shared_ptr<SpareThreads> threads = std::make_shared<SpareThreads>(),
         std::unique_ptr<PartFinder> parts = std::make_unique<PartFinder>());

  Symbols symbols() const { return kind_of_symbols_; }
  // Of its file and its debug file.
  std::set<uid_t> owners() const;
  std::string build_id();  // In hex.
  // Whether it names a debug file, and has no DWARF without that.
  bool lacks_debug_file();
  bool is_built_by_rustc();
  // What of it could not be read so far, as a clause.
  absl::Status status();

  // Does the slow part of LineAt, and perhaps of InlinedAt, for all these offsets at once.
  void ReadAhead(std::span<const uint64_t> offsets, bool with_inlined);

  // A stub is "NAME@plt".
  FunctionSpan FunctionAt(uint64_t offset);
  // The first and last of some offsets around this one that all have its function. It reads no
  // name.
  std::pair<uint64_t, uint64_t> ExtentAt(uint64_t offset);
  // All the names of that function, demangled.
  std::vector<std::string> AliasesAt(uint64_t offset);
  // On x86-64: whether that function has a direct call of one with these names, or of its stub.
  bool Calls(uint64_t offset, std::span<const std::string> callee);
  // On x86-64: the direct call that ends at `offset`.
  std::optional<DirectCall> CallBefore(uint64_t offset);

  SourceLine LineAt(uint64_t offset);
  // Whether LineAt may know any of these offsets, which lie in one function.
  bool MayHaveLines(uint64_t first, uint64_t last);
  // On x86-64: that function, or its first MiB.
  Listing ListingAt(uint64_t offset);
  // From the innermost.
  std::vector<InlinedCall> InlinedAt(uint64_t offset);
  std::optional<UnwindRule> UnwindRuleAt(uint64_t offset);

  // These live as long as it does.
  const LoadedImage& image();
  DataInfo& data_info();

 private:
  // A function's addresses, and its symbol if it has one.
  struct Found {
    SymbolTable::Match match;
    uint64_t start;
    uint64_t end;
  };

  Found Find(uint64_t address);
  const FunctionRanges& ranges();
  std::string NameOf(const SymbolTable::Symbol& symbol);
  std::string NameOf(const SymbolTable::Match& match);
  // `call` is the offset of a direct call, whose bytes are in the file.
  DirectCall CallAt(uint64_t call, uint64_t bias);
  const ElfFile& file_with_dwarf() const;
  DwarfFile& dwarf_file();
  DebugInfo& debug_info();

  const std::unique_ptr<ElfFile> file_;
  const std::unique_ptr<ElfFile> debug_file_;
  const std::shared_ptr<SpareThreads> threads_;
  const std::unique_ptr<PartFinder> parts_;
  const bool is_x86_64_;
  const GoTable go_table_{*file_};
  absl::StatusOr<std::unique_ptr<ElfFile>> mini_debug_file_ = nullptr;
  Symbols kind_of_symbols_;
  SymbolTable symbols_;
  DemangledNames names_;

  std::mutex mutex_;  // For the files, and these four. It is the last to be locked.
  std::optional<FunctionRanges> ranges_;  // Once `has_ranges_`, reading it needs no lock.
  std::optional<LoadedImage> image_;
  std::optional<DwarfFile> dwarf_file_;
  std::unique_ptr<Dwarf_CFI, int (*)(Dwarf_CFI*)> call_frames_{nullptr, dwarf_cfi_end};

  std::atomic<bool> has_ranges_ = false;

  std::mutex code_mutex_;  // For these two.
  std::optional<DebugInfo> debug_info_;
  std::optional<DwarfFile::Handle> debug_frames_;

  std::mutex data_mutex_;
  std::optional<DataInfo> data_info_;
};

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_BINARY_MODULE_H_
