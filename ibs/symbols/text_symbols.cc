#include "pmukit/ibs/symbols/text_symbols.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/text/spaces.h"

namespace pmukit::ibs::internal {
namespace {

using pmukit::internal::TakeWord;
using pmukit::internal::TextFile;

constexpr size_t kMostBytes = 1 << 30;

struct Line {
  uint64_t address = 0;
  std::string_view second;
  std::string_view rest;
};

// A faulty first line must not pass for a title.
bool ResemblesAddress(std::string_view word) {
  constexpr size_t kFewestDigits = 6;
  return word.size() >= kFewestDigits &&
         word.find_first_not_of("0123456789abcdefABCDEFx") >= kFewestDigits;
}

// `use` returns whether it understood the line. A program may still be writing the last one.
absl::Status ForEachLine(const TextFile& file, std::string_view form,
                         absl::FunctionRef<bool(const Line&)> use) {
  bool started = false;
  size_t bad_line = 0;
  pmukit::internal::Lines lines(file.text());
  while (std::optional<std::string_view> text = lines.Next()) {
    if (text->empty() || text->front() == '#') continue;
    if (bad_line != 0 && started) break;
    Line line;
    const std::string_view first = TakeWord(*text);
    const bool has_address = absl::SimpleHexAtoi(first, &line.address);
    line.second = TakeWord(*text);
    line.rest = *text;
    const bool good = has_address && use(line);
    started = started || good || ResemblesAddress(first);
    bad_line = good ? 0 : lines.number();
  }
  if (bad_line == 0 || (started && bad_line == lines.number() && !file.text().ends_with('\n'))) {
    return absl::OkStatus();
  }
  return file.Error(bad_line, absl::StrCat("expected ", form));
}

}  // namespace

absl::StatusOr<JitMap> JitMap::Read(Input input) {
  PMUKIT_ASSIGN_OR_RETURN(TextFile file, TextFile::From(std::move(input), kMostBytes));
  JitMap map(std::move(file));
  PMUKIT_RETURN_IF_ERROR(
      ForEachLine(map.file_, "START SIZE NAME, with numbers in hex", [&](const Line& line) {
        uint64_t size = 0;
        if (!absl::SimpleHexAtoi(line.second, &size)) return false;
        map.names_.Map(line.address, size, line.rest);
        return true;
      }));
  return map;
}

std::string_view JitMap::Find(uint64_t address) const {
  const std::string_view* const name = names_.Find(address);
  return name != nullptr ? *name : "";
}

absl::StatusOr<Kallsyms> Kallsyms::Read(Input input) {
  PMUKIT_ASSIGN_OR_RETURN(TextFile file, TextFile::From(std::move(input), kMostBytes));
  Kallsyms list(std::move(file));
  std::vector<SymbolTable::Symbol> symbols;
  PMUKIT_RETURN_IF_ERROR(ForEachLine(list.file_, "ADDRESS TYPE NAME", [&](const Line& line) {
    if (line.second.size() != 1 || line.rest.empty()) return false;
    // Data only ends the function before it. Of several names, perf takes the last.
    const std::string_view name = absl::StrContains("tTwW", line.second) ? line.rest : "";
    const bool is_alias = !symbols.empty() && symbols.back().start == line.address;
    if (is_alias && !name.empty()) symbols.back().name = name;
    if (!is_alias && line.address != 0) symbols.push_back({line.address, 0, name});
    return true;
  }));
  if (symbols.empty()) {
    return list.file_.Error(
        1, "it has no addresses; read it as root, or set kernel.kptr_restrict to 0");
  }
  // The list may be cut off, and does not say where its last symbol ends.
  std::ranges::max_element(symbols, {}, &SymbolTable::Symbol::start)->size = 4096;
  list.table_ = SymbolTable(std::move(symbols));
  return list;
}

std::string_view Kallsyms::Find(uint64_t address, std::string_view module) const {
  std::string_view rest = table_.Find(address);
  const std::string_view name = TakeWord(rest);
  return (module.empty() ? rest.empty() : rest == absl::StrCat("[", module, "]")) ? name : "";
}

std::optional<uint64_t> Kallsyms::AddressOf(std::string_view name) const {
  pmukit::internal::Lines lines(file_.text());
  while (std::optional<std::string_view> line = lines.Next()) {
    const std::string_view digits = TakeWord(*line);
    TakeWord(*line);
    if (uint64_t address = 0; *line == name && absl::SimpleHexAtoi(digits, &address)) {
      return address;
    }
  }
  return std::nullopt;
}

}  // namespace pmukit::ibs::internal
