#include "pmukit/common/binary/module.h"

#include <algorithm>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "pmukit/common/base/endian.h"
#include "pmukit/common/binary/call_frames.h"
#include "pmukit/common/binary/compressed_sections.h"
#include "pmukit/common/binary/disassembly.h"
#include "pmukit/common/binary/symbol_table.h"
#include "pmukit/common/binary/unwind_rule.h"

namespace pmukit::internal {
namespace {

constexpr char kCall = '\xe8';
constexpr size_t kCallBytes = 5;

}  // namespace

Module::Module(std::unique_ptr<ElfFile> file, std::unique_ptr<ElfFile> debug_file,
               std::shared_ptr<SpareThreads> threads, std::unique_ptr<PartFinder> parts)
    : file_(std::move(file)),
      debug_file_(std::move(debug_file)),
      threads_(std::move(threads)),
      parts_(std::move(parts)),
      is_x86_64_(file_->is_x86_64()) {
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
  if (!has_all) go_table_.AddFunctions(symbols);
  kind_of_symbols_ = symbols.empty() ? Symbols::kNone
                     : has_all       ? Symbols::kAll
                                     : Symbols::kExported;
  AddStubs(*file_, symbols);
  symbols_ = SymbolTable(std::move(symbols));
}

std::set<uid_t> Module::owners() const {
  return {file_->owner(), (debug_file_ ? debug_file_ : file_)->owner()};
}

std::string Module::build_id() {
  const std::lock_guard lock(mutex_);
  return file_->build_id();
}

bool Module::lacks_debug_file() {
  const std::lock_guard lock(mutex_);
  return !file_->debug_link().first.empty() && !file_with_dwarf().has_dwarf();
}

bool Module::is_built_by_rustc() {
  const std::lock_guard lock(mutex_);
  const std::optional<ElfFile::Section> comment = file_->FindSection(".comment");
  return comment && absl::StrContains(ElfFile::ContentsOf(*comment), "rustc version");
}

absl::Status Module::status() {
  const std::lock_guard lock(code_mutex_);
  return debug_info_ && mini_debug_file_.ok() ? debug_info_->status() : mini_debug_file_.status();
}

std::string Module::NameOf(const SymbolTable::Symbol& symbol) {
  return names_.Of(symbol.name) + (symbol.is_stub ? "@plt" : "");
}

// Of a function's names, perf takes the one that ranks first once they are demangled.
std::string Module::NameOf(const SymbolTable::Match& match) {
  const auto rank = [](const std::string& name) {
    return std::pair(name.find_first_not_of('_'), ~name.size());
  };
  std::string best;
  for (const SymbolTable::Symbol& one : match.aliases) {
    if (one.binding != match.symbol->binding || one.is_label != match.symbol->is_label) continue;
    if (std::string name = NameOf(one); best.empty() || rank(name) < rank(best))
      best = std::move(name);
  }
  return best;
}

const FunctionRanges& Module::ranges() {
  if (has_ranges_) return *ranges_;
  const std::lock_guard lock(mutex_);
  if (!ranges_) ranges_.emplace(*file_);
  has_ranges_ = true;
  return *ranges_;
}

Module::Found Module::Find(uint64_t address) {
  const SymbolTable::Match match = symbols_.Find(address);
  if (match.symbol != nullptr) {
    // A symbol without a size does not take in the stripped functions after it.
    const uint64_t end = match.symbol->is_label
                             ? std::min(match.end, ranges().NextStart(match.symbol->start))
                             : match.end;
    if (address < end) return {match, match.symbol->start, end};
  }
  const FunctionRanges::Range* const range = ranges().Find(address);
  if (range == nullptr) return {{}, address, address + 1};
  // A signal handler returns to the very start of a function, whose range so begins a byte early.
  if (address == range->start) {
    const SymbolTable::Match next = symbols_.Find(address + 1);
    if (next.symbol != nullptr && next.symbol->start > address) return {next, address, address + 1};
  }
  return {{}, range->start, std::min(range->end, match.end)};
}

FunctionSpan Module::FunctionAt(uint64_t offset) {
  const std::optional<uint64_t> address = file_->AddressOf(offset);
  if (!address) return {"", offset, offset + 1};
  const uint64_t bias = *address - offset;
  const Found found = Find(*address);
  return {NameOf(found.match), found.start - bias, found.end - bias};
}

std::pair<uint64_t, uint64_t> Module::ExtentAt(uint64_t offset) {
  const std::optional<uint64_t> address = file_->AddressOf(offset);
  if (!address) return {offset, offset};
  const Found found = Find(*address);
  if (found.end <= *address) return {offset, offset};
  // A stripped function's range may have a symbol in it.
  const bool has_start = found.match.symbol != nullptr || Find(found.start).end == found.end;
  return {offset - (has_start ? std::min(offset, *address - found.start) : 0),
          offset + (found.end - 1 - *address)};
}

std::vector<std::string> Module::AliasesAt(uint64_t offset) {
  std::vector<std::string> names;
  if (const std::optional<uint64_t> address = file_->AddressOf(offset)) {
    for (const SymbolTable::Symbol& one : symbols_.Find(*address).aliases)
      names.push_back(NameOf(one));
  }
  return names;
}

DirectCall Module::CallAt(uint64_t call, uint64_t bias) {
  DirectCall found = {call + kCallBytes + LoadLittle<int32_t>(&file_->bytes()[call + 1]), {}};
  const SymbolTable::Match match = symbols_.Find(found.target + bias);
  if (match.symbol == nullptr || match.symbol->start != found.target + bias) return found;
  for (const SymbolTable::Symbol& one : match.aliases) found.names.push_back(names_.Of(one.name));
  return found;
}

// Bytes that only look like a call would hardly lead to the start of the right function.
bool Module::Calls(uint64_t offset, std::span<const std::string> callee) {
  constexpr uint64_t kFarthest = 4096;
  const std::optional<uint64_t> address = file_->AddressOf(offset);
  if (!is_x86_64_ || !address) return false;
  const FunctionSpan caller = FunctionAt(offset);
  const std::string_view code = file_->bytes().substr(0, std::min(caller.end, offset + kFarthest));
  for (size_t at = std::max(caller.start, offset - std::min(offset, kFarthest));
       (at = code.find(kCall, at)) != std::string_view::npos && at + kCallBytes <= code.size();
       ++at) {
    if (CallAt(at, *address - offset).Reaches(callee)) return true;
  }
  return false;
}

std::optional<DirectCall> Module::CallBefore(uint64_t offset) {
  const uint64_t call = offset - kCallBytes;
  const std::optional<uint64_t> address = file_->AddressOf(call);
  if (!is_x86_64_ || !address || offset < kCallBytes || offset > file_->bytes().size() ||
      file_->bytes()[call] != kCall) {
    return std::nullopt;
  }
  return CallAt(call, *address - call);
}

const ElfFile& Module::file_with_dwarf() const {
  return debug_file_ && debug_file_->has_dwarf() ? *debug_file_ : *file_;
}

DwarfFile& Module::dwarf_file() {
  const std::lock_guard lock(mutex_);
  return dwarf_file_ ? *dwarf_file_ : dwarf_file_.emplace(file_with_dwarf(), *parts_, *threads_);
}

DebugInfo& Module::debug_info() {
  if (!debug_info_) debug_info_.emplace(dwarf_file());
  return *debug_info_;
}

const LoadedImage& Module::image() {
  const std::lock_guard lock(mutex_);
  if (!image_) image_.emplace(*file_, debug_file_.get(), go_table_);
  return *image_;
}

DataInfo& Module::data_info() {
  const std::lock_guard lock(data_mutex_);
  if (!data_info_) data_info_.emplace(dwarf_file());
  return *data_info_;
}

void Module::ReadAhead(std::span<const uint64_t> offsets, bool with_inlined) {
  std::vector<uint64_t> addresses;
  for (const uint64_t offset : offsets) {
    if (const std::optional<uint64_t> address = file_->AddressOf(offset)) {
      addresses.push_back(*address);
    }
  }
  const std::lock_guard lock(code_mutex_);
  debug_info().ReadAhead(addresses, with_inlined);
}

Listing Module::ListingAt(uint64_t offset) {
  constexpr uint64_t kMostBytes = 1 << 20;
  const std::optional<uint64_t> address = file_->AddressOf(offset);
  if (!is_x86_64_ || !address) return {};
  const uint64_t bias = *address - offset;
  const FunctionSpan function = FunctionAt(offset);
  const uint64_t end = std::min({function.end, function.start + kMostBytes, file_->bytes().size()});
  Listing listing;
  for (uint64_t at = function.start; at < end;) {
    Disassembled one = Disassemble(file_->bytes().substr(at), at + bias);
    if (one.target && *one.target - bias - function.start >= end - function.start) {
      const std::string callee = FunctionAt(*one.target - bias).name;
      if (!callee.empty()) absl::StrAppend(&one.text, " <", callee, ">");
    }
    listing.entries.push_back({at, at + bias, std::move(one.text), LineAt(at)});
    at += one.length;
  }
  const std::lock_guard lock(code_mutex_);
  listing.directory = debug_info().DirectoryAt(*address);
  return listing;
}

SourceLine Module::LineAt(uint64_t offset) {
  const std::optional<uint64_t> address = file_->AddressOf(offset);
  if (!address) return {};
  const std::lock_guard lock(code_mutex_);
  SourceLine line = debug_info().LineAt(*address);
  return line.file.empty() ? go_table_.LineAt(*address) : line;
}

bool Module::MayHaveLines(uint64_t first, uint64_t last) {
  const std::optional<uint64_t> address = file_->AddressOf(first);
  if (!address || go_table_.Has(*address)) return true;
  const std::lock_guard lock(code_mutex_);
  return debug_info().HasUnitIn(*address, *address + (last - first));
}

std::vector<InlinedCall> Module::InlinedAt(uint64_t offset) {
  const std::optional<uint64_t> address = file_->AddressOf(offset);
  if (!address) return {};
  const std::lock_guard lock(code_mutex_);
  std::vector<InlinedCall> calls = debug_info().InlinedAt(*address);
  return calls.empty() ? go_table_.InlinedAt(*address) : calls;
}

std::optional<UnwindRule> Module::UnwindRuleAt(uint64_t offset) {
  const std::optional<uint64_t> address = file_->AddressOf(offset);
  if (!is_x86_64_ || !address) return std::nullopt;
  {
    const std::lock_guard lock(mutex_);
    if (!call_frames_) call_frames_.reset(dwarf_getcfi_elf(file_->handle()));
    if (auto rule = internal::UnwindRuleAt(call_frames_.get(), *address)) return rule;
  }
  const std::lock_guard lock(code_mutex_);
  if (!debug_frames_) debug_frames_ = dwarf_file().Open(DwarfFile::Need::kFrames);
  return internal::UnwindRuleAt(dwarf_getcfi(debug_frames_->dwarf.get()), *address);
}

}  // namespace pmukit::internal
