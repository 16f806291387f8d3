#include "pmukit/common/binary/module.h"

#include <utility>
#include <vector>

#include "pmukit/common/binary/elf_symbols.h"

namespace pmukit::internal {

Module::Module(std::unique_ptr<ElfFile> file, std::unique_ptr<ElfFile> debug_file)
    : file_(std::move(file)), debug_file_(std::move(debug_file)) {
  std::vector<SymbolTable::Symbol> symbols;
  if (debug_file_) AddFunctions(*debug_file_, symbols);
  AddFunctions(*file_, symbols);
  has_functions_ = !symbols.empty();
  AddStubs(*file_, symbols);
  symbols_ = SymbolTable(std::move(symbols));
}

std::string Module::FunctionAt(uint64_t offset) {
  const std::optional<uint64_t> address = file_->AddressOf(offset);
  const SymbolTable::Symbol* const symbol = address ? symbols_.Find(*address) : nullptr;
  if (symbol == nullptr) return "";
  return names_.Of(symbol->name) + (symbol->is_stub ? "@plt" : "");
}

SourceLine Module::LineAt(uint64_t offset) {
  const std::optional<uint64_t> address = file_->AddressOf(offset);
  if (!address) return {};
  const std::lock_guard lock(debug_info_mutex_);
  if (!debug_info_) debug_info_.emplace(debug_file_ ? *debug_file_ : *file_);
  return debug_info_->LineAt(*address);
}

}  // namespace pmukit::internal
