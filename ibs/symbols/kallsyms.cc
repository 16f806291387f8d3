#include "pmukit/ibs/symbols/kallsyms.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/text/spaces.h"
#include "pmukit/ibs/symbols/symbol_lines.h"

namespace pmukit::ibs::internal {
namespace {

using pmukit::internal::SymbolTable;
using pmukit::internal::TakeWord;

class ShiftedList final : public BinaryNames {
 public:
  ShiftedList(std::shared_ptr<Kallsyms> list, uint64_t shift, std::string module)
      : list_(std::move(list)), shift_(shift), module_(std::move(module)) {}

  std::string FunctionAt(uint64_t address) override {
    return std::string(list_->Find(address + shift_, module_));
  }

 private:
  const std::shared_ptr<Kallsyms> list_;
  const uint64_t shift_;
  const std::string module_;
};

}  // namespace

absl::StatusOr<std::shared_ptr<Kallsyms>> Kallsyms::Read(Input input) {
  PMUKIT_ASSIGN_OR_RETURN(const pmukit::internal::TextFile file, OpenSymbolList(std::move(input)));
  constexpr size_t kShortLine = 32;
  std::vector<SymbolTable::Symbol> symbols;
  symbols.reserve(file.text().size() / kShortLine);
  PMUKIT_RETURN_IF_ERROR(ForEachSymbolLine(file, "ADDRESS TYPE NAME", [&](const SymbolLine& line) {
    if (line.second.size() != 1 || line.rest.empty()) return false;
    // Data only ends the function before it. Of several names, perf takes the last.
    const std::string_view name = absl::StrContains("tTwW", line.second.front()) ? line.rest : "";
    const bool is_alias = !symbols.empty() && symbols.back().start == line.address;
    if (is_alias && !name.empty()) symbols.back().name = name;
    if (!is_alias && line.address != 0) symbols.push_back({line.address, 0, name});
    return true;
  }));
  if (symbols.empty()) {
    return file.Error(1, "it has no addresses; read it as root, or set kernel.kptr_restrict to 0");
  }
  // The list may be cut off, and does not say where its last symbol ends.
  std::ranges::max_element(symbols, {}, &SymbolTable::Symbol::start)->size = 4096;
  auto list = std::make_shared<Kallsyms>();
  list->owner_ = file.owner();
  list->text_ = file.text();
  list->table_ = SymbolTable(std::move(symbols));
  return list;
}

std::string_view Kallsyms::Find(uint64_t address, std::string_view module) const {
  const SymbolTable::Symbol* const symbol = table_.Find(address);
  std::string_view rest = symbol != nullptr ? symbol->name : "";
  const std::string_view name = TakeWord(rest);
  return (module.empty() ? rest.empty() : rest == absl::StrCat("[", module, "]")) ? name : "";
}

std::optional<uint64_t> Kallsyms::AddressOf(const std::string& name) {
  const std::lock_guard lock(mutex_);
  const auto [entry, is_new] = addresses_.try_emplace(name);
  if (!is_new) return entry->second;
  pmukit::internal::Lines lines(text_);
  while (std::optional<std::string_view> line = lines.Next()) {
    const std::string_view digits = TakeWord(*line);
    TakeWord(*line);
    if (uint64_t address = 0; *line == name && absl::SimpleHexAtoi(digits, &address)) {
      return entry->second = address;
    }
  }
  return std::nullopt;
}

// The kernel moves as a whole from boot to boot, but each module by itself.
absl::StatusOr<std::shared_ptr<BinaryNames>> KernelNames(std::shared_ptr<Kallsyms> list,
                                                         const Binary& binary) {
  const std::optional<uint64_t> anchor =
      binary.anchor_address == 0 ? std::nullopt : list->AddressOf(binary.anchor);
  const uint64_t shift = anchor ? *anchor - binary.anchor_address : 0;
  std::string module;
  if (binary.kind == Binary::Kind::kModule) {
    if (shift != 0) return absl::NotFoundError("kallsyms is from another boot");
    module = absl::StrReplaceAll(binary.path.substr(binary.path.rfind('/') + 1),
                                 {{"[", ""}, {"]", ""}, {"-", "_"}});
    module = module.substr(0, module.find(".ko"));
  }
  return std::make_shared<ShiftedList>(std::move(list), shift, std::move(module));
}

}  // namespace pmukit::ibs::internal
