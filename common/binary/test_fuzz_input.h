#ifndef PMUKIT_COMMON_BINARY_TEST_FUZZ_INPUT_H_
#define PMUKIT_COMMON_BINARY_TEST_FUZZ_INPUT_H_

#include <unistd.h>

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <fstream>
#include <memory>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "pmukit/common/base/spare_threads.h"
#include "pmukit/common/binary/elf_file.h"
#include "pmukit/common/binary/go_table.h"
#include "pmukit/common/binary/module.h"
#include "pmukit/common/binary/part_finder.h"
#include "pmukit/common/binary/symbol_table.h"

namespace pmukit::internal::test {

// A fuzzer's input is a binary. After this mark it may have a second file, which serves as any
// that the DWARF refers to: a .dwo, a .dwp, or the shared file of dwz.
inline constexpr std::string_view kMarkOfPart = "==part==";

// It gives no other file, whatever paths the input has.
class OnePart final : public PartFinder {
 public:
  explicit OnePart(std::string_view input) {
    const size_t mark = input.find(kMarkOfPart);
    if (mark == std::string_view::npos) return;
    // libdw looks for a package beside its binary.
    std::ofstream(binary_) << input.substr(0, mark);
    std::ofstream(binary_ + ".dwp") << input.substr(mark + kMarkOfPart.size());
    paths_ = {binary_ + ".dwp"};
  }
  OnePart(const OnePart&) = delete;
  OnePart& operator=(const OnePart&) = delete;
  ~OnePart() override {
    std::error_code ignored;
    for (const std::string& path : {binary_, binary_ + ".dwp"})
      std::filesystem::remove(path, ignored);
  }

  std::vector<std::string> SharedFiles(const std::string& /*name*/,
                                       const std::string& /*build_id*/) override {
    return paths_;
  }
  std::vector<std::string> SplitFiles(const std::string& /*name*/,
                                      const std::string& /*directory*/) override {
    return paths_;
  }
  std::vector<std::string> Packages() override { return paths_; }

 private:
  const std::string binary_ =
      std::filesystem::temp_directory_path() / ("pmukit-fuzz-" + std::to_string(getpid()));
  std::vector<std::string> paths_;
};

// Of the input's binary. Null if that is no ELF file.
inline std::unique_ptr<ElfFile> BinaryIn(std::string_view input) {
  return ElfFile::FromBytes(std::string(input.substr(0, input.find(kMarkOfPart))))
      .value_or(nullptr);
}

// The first few, by its symbols and by Go's table, with their offsets in place of their addresses.
inline std::vector<SymbolTable::Symbol> FunctionsOf(const ElfFile& file, size_t most) {
  std::vector<SymbolTable::Symbol> functions;
  GoTable(file).AddFunctions(functions);
  AddFunctions(file, functions);
  functions.resize(std::min(functions.size(), most));
  for (SymbolTable::Symbol& one : functions)
    one.start = file.OffsetOf(one.start).value_or(one.start);
  return functions;
}

inline Module ModuleOf(std::unique_ptr<ElfFile> binary, std::string_view input) {
  return {std::move(binary), nullptr, std::make_shared<SpareThreads>(),
          std::make_unique<OnePart>(input)};
}

}  // namespace pmukit::internal::test

#endif  // PMUKIT_COMMON_BINARY_TEST_FUZZ_INPUT_H_
