#include "pmukit/ibs/symbols/kallsyms.h"

#include <algorithm>
#include <span>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "pmukit/common/base/huge_pages.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/text/spaces.h"
#include "pmukit/ibs/symbols/symbol_lists.h"

namespace pmukit::ibs::internal {
namespace {

using pmukit::internal::TakeWord;

constexpr size_t kMostAliases = 256;
// The list may be cut off, and does not say where its last symbol ends.
constexpr uint64_t kSizeOfLast = 4096;

class ShiftedList final : public BinaryNames {
 public:
  // Without `module`, any will do.
  ShiftedList(std::shared_ptr<Kallsyms> list, uint64_t shift, std::optional<std::string> module)
      : list_(std::move(list)), shift_(shift), module_(std::move(module)) {}

  pmukit::internal::FunctionSpan FunctionAt(uint64_t address) override {
    const Kallsyms::Match match = Find(address);
    if (match.names.empty()) return BinaryNames::FunctionAt(address);
    return {std::string(match.names.back()), match.start - shift_, match.end - shift_};
  }

  std::vector<std::string> AliasesAt(uint64_t address) override {
    const Kallsyms::Match match = Find(address);
    return {match.names.begin(), match.names.end()};
  }

 private:
  Kallsyms::Match Find(uint64_t address) const {
    Kallsyms::Match match = list_->Find(address + shift_);
    if (module_ && match.module != *module_) match.names.clear();
    return match;
  }

  const std::shared_ptr<Kallsyms> list_;
  const uint64_t shift_;
  const std::optional<std::string> module_;
};

}  // namespace

absl::StatusOr<std::shared_ptr<Kallsyms>> Kallsyms::Read(Input input) {
  PMUKIT_ASSIGN_OR_RETURN(const pmukit::internal::TextFile file, OpenSymbolList(std::move(input)));
  auto list = std::make_shared<Kallsyms>();
  list->owner_ = file.owner();
  list->text_ = file.text();
  constexpr size_t kShortLine = 32;
  std::vector<Entry>& entries = list->entries_;
  entries.reserve(file.text().size() / kShortLine);
  pmukit::internal::Prefault(entries.data(), entries.capacity() / 2 * sizeof(Entry));
  PMUKIT_RETURN_IF_ERROR(ForEachSymbolLine(file, "ADDRESS TYPE NAME", [&](const SymbolLine& line) {
    if (line.second.size() != 1 || line.rest.empty()) return false;
    const int type = line.second.front() | 0x20;
    if (line.address != 0) {
      entries.push_back({line.address, static_cast<uint32_t>(line.rest.data() - file.text().data()),
                         type == 't' || type == 'w' ? static_cast<uint32_t>(line.rest.size()) : 0});
    }
    return true;
  }));
  if (entries.empty()) {
    return file.Error(1, "it has no addresses; read it as root, or set kernel.kptr_restrict to 0");
  }
  const auto by_address = [](const Entry& a, const Entry& b) { return a.address < b.address; };
  // Only the modules, which come last, are out of order.
  const auto unsorted = std::is_sorted_until(entries.begin(), entries.end(), by_address);
  std::stable_sort(unsorted, entries.end(), by_address);
  std::inplace_merge(entries.begin(), unsorted, entries.end(), by_address);
  list->directory_ = decltype(directory_)(entries);
  return list;
}

Kallsyms::Match Kallsyms::Find(uint64_t address) const {
  const std::span<const Entry> before = directory_.UpTo(entries_, address);
  if (before.empty()) return {};
  const uint64_t start = before.back().address;
  Match match = {.start = start,
                 .end = before.size() < entries_.size() ? entries_[before.size()].address
                                                        : start + std::min(kSizeOfLast, ~start)};
  if (address >= match.end) return {};
  const size_t aliases = before.size() - directory_.UpTo(entries_, start - 1).size();
  for (const Entry& entry : before.last(std::min(aliases, kMostAliases))) {
    if (entry.size == 0) continue;
    match.module = text_.substr(entry.start, entry.size);
    match.names.push_back(TakeWord(match.module));
  }
  return match;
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
                                                         const Binary& binary, bool same_boot) {
  const std::optional<uint64_t> anchor =
      binary.anchor_address == 0 ? std::nullopt : list->AddressOf(binary.anchor);
  const uint64_t shift = anchor ? *anchor - binary.anchor_address : 0;
  if (same_boot && (!anchor || shift != 0)) {
    return absl::NotFoundError(
        "the capture lacks its build id, and is from another boot; give that boot's /proc/kallsyms "
        "with --kallsyms");
  }
  std::optional<std::string> module;
  if (binary.kind == Binary::Kind::kModule) {
    if (shift != 0) return absl::NotFoundError("kallsyms is from another boot");
    const std::string name = absl::StrReplaceAll(binary.path.substr(binary.path.rfind('/') + 1),
                                                 {{"[", ""}, {"]", ""}, {"-", "_"}});
    module = absl::StrCat("[", name.substr(0, name.find(".ko")), "]");
  } else if (binary.anchor_address != 0) {
    module = "";
  }
  return std::make_shared<ShiftedList>(std::move(list), shift, std::move(module));
}

}  // namespace pmukit::ibs::internal
