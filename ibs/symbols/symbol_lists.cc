#include "pmukit/ibs/symbols/symbol_lists.h"

#include <charconv>
#include <optional>
#include <system_error>
#include <utility>

#include "absl/strings/str_cat.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/text/spaces.h"

namespace pmukit::ibs::internal {
namespace {

using pmukit::internal::TakeWord;
using pmukit::internal::TextFile;

constexpr size_t kMostBytes = 1 << 30;

// Abseil's takes three times as long, and a kernel has 200,000 symbols.
bool ParseHex(std::string_view word, uint64_t& number) {
  if (word.starts_with("0x") || word.starts_with("0X")) word.remove_prefix(2);
  const auto [end, error] = std::from_chars(word.begin(), word.end(), number, 16);
  return error == std::errc() && end == word.end();
}

// A faulty first line must not pass for a title.
bool ResemblesAddress(std::string_view word) {
  constexpr size_t kFewestDigits = 6;
  return word.size() >= kFewestDigits &&
         word.find_first_not_of("0123456789abcdefABCDEFx") >= kFewestDigits;
}

}  // namespace

absl::StatusOr<TextFile> OpenSymbolList(Input input) {
  return TextFile::From(std::move(input), kMostBytes);
}

absl::Status ForEachSymbolLine(const TextFile& file, std::string_view form,
                               absl::FunctionRef<bool(const SymbolLine&)> use) {
  bool started = false;
  size_t last_title = 0;
  size_t first_bad = 0;
  size_t bad_count = 0;
  pmukit::internal::Lines lines(file);
  while (std::optional<std::string_view> text = lines.Next()) {
    if (text->empty() || text->front() == '#') continue;
    const bool is_unfinished = text->end() == file.text().end();
    SymbolLine line;
    const std::string_view first = TakeWord(*text);
    const bool has_address = ParseHex(first, line.address);
    line.second = TakeWord(*text);
    line.rest = *text;
    const bool good = has_address && use(line);
    started = started || good || ResemblesAddress(first);
    if (!started) last_title = lines.number();
    if (started && !good && !is_unfinished && bad_count++ == 0) first_bad = lines.number();
  }
  if (started ? bad_count == 0 : last_title == 0) return absl::OkStatus();
  return file.Error(
      started ? first_bad : last_title,
      absl::StrCat("expected ", form,
                   bad_count > 1 ? absl::StrCat(", as on ", bad_count - 1, " more lines") : ""));
}

absl::StatusOr<std::shared_ptr<JitMap>> JitMap::Read(Input input) {
  PMUKIT_ASSIGN_OR_RETURN(const pmukit::internal::TextFile file, OpenSymbolList(std::move(input)));
  auto map = std::make_shared<JitMap>();
  map->text_ = file.owner();
  map->fault_ =
      ForEachSymbolLine(file, "START SIZE NAME, with numbers in hex", [&](const SymbolLine& line) {
        uint64_t size = 0;
        if (!ParseHex(line.second, size)) return false;
        map->symbols_.Map(line.address, size, line.rest);
        return true;
      });
  if (map->symbols_.empty() && !map->fault_.ok()) return map->fault_;
  return map;
}

pmukit::internal::FunctionSpan JitMap::FunctionAt(uint64_t address) {
  const std::string_view* const symbol = symbols_.Find(address);
  return {symbol != nullptr ? names_.Of(*symbol) : "", address, address + 1};
}

}  // namespace pmukit::ibs::internal
