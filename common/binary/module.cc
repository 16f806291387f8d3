#include "pmukit/common/binary/module.h"

#include <algorithm>
#include <utility>

#include "pmukit/common/base/endian.h"
#include "pmukit/common/binary/call_frames.h"
#include "pmukit/common/binary/compressed_sections.h"
#include "pmukit/common/binary/elf_symbols.h"

namespace pmukit::internal {

Module::Module(std::unique_ptr<ElfFile> file, std::unique_ptr<ElfFile> debug_file)
    : file_(std::move(file)), debug_file_(std::move(debug_file)), is_x86_64_(file_->is_x86_64()) {
  bool has_all =
      file_->FindSection(".symtab") || (debug_file_ && debug_file_->FindSection(".symtab"));
  if (!has_all) mini_debug_file_ = MiniDebugInfoOf(*file_);
  const ElfFile* const files[] = {debug_file_.get(), file_.get(),
                                  mini_debug_file_.ok() ? mini_debug_file_->get() : nullptr};
  has_all = has_all || files[2] != nullptr;
  size_t count = 0;
  for (const ElfFile* const one : files) count += one != nullptr ? CountSymbols(*one) : 0;
  std::vector<SymbolTable::Symbol> symbols;
  symbols.reserve(count);
  for (const ElfFile* const one : files) {
    if (one != nullptr) AddFunctions(*one, symbols);
  }
  kind_of_symbols_ = symbols.empty() ? Symbols::kNone
                     : has_all       ? Symbols::kAll
                                     : Symbols::kExported;
  AddStubs(*file_, symbols);
  symbols_ = SymbolTable(std::move(symbols));
}

absl::Status Module::status() {
  const std::lock_guard lock(mutex_);
  return debug_info_ && mini_debug_file_.ok() ? debug_info_->status() : mini_debug_file_.status();
}

std::string Module::NameOf(const SymbolTable::Symbol& symbol) {
  return names_.Of(symbol.name) + (symbol.is_stub ? "@plt" : "");
}

FunctionSpan Module::FunctionAt(uint64_t offset) {
  const std::optional<uint64_t> address = file_->AddressOf(offset);
  if (!address) return {"", offset, offset + 1};
  const uint64_t bias = *address - offset;
  const SymbolTable::Match match = symbols_.Find(*address);
  if (match.symbol != nullptr && *match.symbol->name != 0) {
    return {NameOf(*match.symbol), match.symbol->start - bias, match.end - bias};
  }
  const std::lock_guard lock(mutex_);
  if (!ranges_) ranges_.emplace(*file_);
  const FunctionRanges::Range* const range = ranges_->Find(*address);
  if (range == nullptr) return {"", offset, offset + 1};
  return {"", range->start - bias, std::min(range->end, match.end) - bias};
}

std::vector<std::string> Module::AliasesAt(uint64_t offset) {
  std::vector<std::string> names;
  if (const std::optional<uint64_t> address = file_->AddressOf(offset)) {
    for (const SymbolTable::Symbol& one : symbols_.Find(*address).aliases)
      names.push_back(NameOf(one));
  }
  return names;
}

// Bytes that only look like a call would hardly lead to the start of the right function.
bool Module::Calls(uint64_t offset, std::string_view callee) {
  constexpr uint64_t kFarthest = 4096;
  constexpr size_t kCallBytes = 5;
  const std::optional<uint64_t> address = file_->AddressOf(offset);
  if (!is_x86_64_ || !address) return false;
  const FunctionSpan caller = FunctionAt(offset);
  const std::string_view code = file_->bytes().substr(0, std::min(caller.end, offset + kFarthest));
  for (size_t at = std::max(caller.start, offset - std::min(offset, kFarthest));
       (at = code.find('\xe8', at)) != std::string_view::npos && at + kCallBytes <= code.size();
       ++at) {
    const uint64_t target =
        *address - offset + at + kCallBytes + LoadLittle<int32_t>(&code[at + 1]);
    const SymbolTable::Match match = symbols_.Find(target);
    if (match.symbol != nullptr && match.symbol->start == target &&
        names_.Of(match.symbol->name) == callee) {
      return true;
    }
  }
  return false;
}

DebugInfo& Module::debug_info() {
  if (!debug_info_)
    debug_info_.emplace(debug_file_ && debug_file_->has_dwarf() ? *debug_file_ : *file_);
  return *debug_info_;
}

void Module::ReadDwarf() {
  const std::lock_guard lock(mutex_);
  debug_info();
}

SourceLine Module::LineAt(uint64_t offset) {
  const std::optional<uint64_t> address = file_->AddressOf(offset);
  const std::lock_guard lock(mutex_);
  return address ? debug_info().LineAt(*address) : SourceLine();
}

std::vector<InlinedCall> Module::InlinedAt(uint64_t offset) {
  const std::optional<uint64_t> address = file_->AddressOf(offset);
  const std::lock_guard lock(mutex_);
  return address ? debug_info().InlinedAt(*address) : std::vector<InlinedCall>();
}

std::optional<UnwindRule> Module::UnwindRuleAt(uint64_t offset) {
  const std::optional<uint64_t> address = file_->AddressOf(offset);
  if (!is_x86_64_ || !address) return std::nullopt;
  const std::lock_guard lock(mutex_);
  if (!call_frames_) call_frames_.reset(dwarf_getcfi_elf(file_->handle()));
  std::optional<UnwindRule> rule = internal::UnwindRuleAt(call_frames_.get(), *address);
  return rule ? rule : internal::UnwindRuleAt(debug_info().call_frames(), *address);
}

}  // namespace pmukit::internal
