#include "pmukit/cell/oprofile/line_parser.h"

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <span>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/text/quote.h"
#include "pmukit/common/text/spaces.h"

namespace pmukit::cell::oprofile::internal {
namespace {

using pmukit::internal::Quoted;
using pmukit::internal::TakeWord;
using pmukit::internal::TrimStart;

enum EventKey : uint8_t { kNumber, kCounters, kMasks, kMinimum, kName, kExt, kFilter };
constexpr std::string_view kEventKeys[] = {"event", "counters", "um",    "minimum",
                                           "name",  "ext",      "filter"};
enum MaskKey : uint8_t { kMaskName, kType, kDefault };
constexpr std::string_view kMaskKeys[] = {"name", "type", "default"};
constexpr size_t kMostMergedBytes = 1024;

absl::Status Error(const auto&... parts) {
  return absl::InvalidArgumentError(absl::StrCat(parts...));
}

// `key` is in lower case, and has only letters.
bool StartsWithKey(std::string_view text, std::string_view key) {
  if (text.size() <= key.size() || text[key.size()] != ':') return false;
  for (size_t i = 0; i < key.size(); ++i) {
    if ((text[i] | 0x20) != key[i]) return false;
  }
  return true;
}

// Reads KEY:VALUE words into `values`, up to the colon that starts a description.
absl::Status TakePairs(std::string_view& rest, std::span<const std::string_view> keys,
                       std::string_view* values) {
  for (size_t index = 0; !rest.empty() && rest.front() != ':'; ++index) {
    // Keys mostly come in the order of `keys`.
    if (index >= keys.size() || !StartsWithKey(rest, keys[index])) {
      index = std::ranges::find_if(keys,
                                   [&](std::string_view key) { return StartsWithKey(rest, key); }) -
              keys.begin();
    }
    if (index == keys.size()) {
      return Error(Quoted(TakeWord(rest)), " is not KEY:VALUE with one of the keys ",
                   absl::StrJoin(keys, ", "));
    }
    if (!values[index].empty() && keys[index] != "filter") {
      return Error(keys[index], ": is given twice");
    }
    rest.remove_prefix(keys[index].size() + 1);
    rest = TrimStart(rest);
    const std::string_view start = rest;
    std::string_view value = TakeWord(rest);
    if (value.ends_with(':')) {
      value.remove_suffix(1);
      rest = start.substr(value.size());
    }
    if (value.empty() || value.find(':') != std::string_view::npos) {
      return Error(keys[index], ": lacks its value");
    }
    values[index] = value;
  }
  return absl::OkStatus();
}

bool HasHexPrefix(std::string_view text) {
  return text.starts_with("0x") || text.starts_with("0X");
}

// The number is hex if it says so, and otherwise in `base`.
absl::Status ReadNumber(std::string_view text, int base, uint32_t& number) {
  const bool hex = HasHexPrefix(text);
  const char* const end = text.data() + text.size();
  const auto [stop, error] = hex || base == 16
                                 ? std::from_chars(text.data() + (hex ? 2 : 0), end, number, 16)
                                 : std::from_chars(text.data(), end, number);
  if (error == std::errc::result_out_of_range) return Error(Quoted(text), " does not fit 32 bits");
  return error == std::errc() && stop == end ? absl::OkStatus()
                                             : Error(Quoted(text), " is not a number");
}

bool IsListOfNumbers(std::string_view text) {
  char previous = ',';
  for (const char c : text) {
    if (c == ',' ? previous == ',' : c < '0' || c > '9') return false;
    previous = c;
  }
  return previous != ',';
}

absl::Status CheckFlags(std::string_view flags) {
  for (const std::string_view flag : absl::StrSplit(flags, ',', absl::SkipEmpty())) {
    const std::string lower = absl::AsciiStrToLower(flag);
    if (lower == "edge" || lower == "pebs" || lower == "any" || lower == "inv") continue;
    uint32_t cmask = 0;
    if (!lower.starts_with("cmask=") || !ReadNumber(flag.substr(6), 16, cmask).ok() ||
        cmask > UINT8_MAX) {
      return Error(Quoted(flag), " is none of edge, pebs, any, inv and cmask=HEX");
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::optional<std::string_view>> IncludeIn(std::string_view line) {
  if (!StartsWithKey(line, "include")) return std::nullopt;
  std::string_view rest = TrimStart(line.substr(0, line.find('#')).substr(sizeof "include"));
  const std::string_view cpu = TakeWord(rest);
  if (cpu.empty() || !rest.empty() || cpu.starts_with('/') || absl::StrContains(cpu, "..") ||
      absl::StrContains(cpu, '\0')) {
    return Error("an include names one folder below the root, as in include:i386/arch_perfmon");
  }
  return cpu;
}

absl::Status ParseEvent(std::string_view line, Event& event, bool& bare_number) {
  std::string_view values[std::size(kEventKeys)];
  PMUKIT_RETURN_IF_ERROR(TakePairs(line, kEventKeys, values));
  for (const EventKey key : {kNumber, kName}) {
    if (values[key].empty()) return Error("the event lacks its ", kEventKeys[key], ":");
  }
  bare_number = !HasHexPrefix(values[kNumber]);
  PMUKIT_RETURN_IF_ERROR(ReadNumber(values[kNumber], 16, event.number));
  if (!values[kMinimum].empty()) {
    PMUKIT_RETURN_IF_ERROR(ReadNumber(values[kMinimum], 10, event.minimum));
  }
  if (!values[kFilter].empty()) {
    PMUKIT_RETURN_IF_ERROR(ReadNumber(values[kFilter], 10, event.filter.emplace()));
  }
  event.name = values[kName];
  event.masks = values[kMasks];
  event.counters = values[kCounters];
  event.ext = values[kExt];
  event.description = line.empty() ? line : TrimStart(line.substr(1));
  if (event.name.find('/') != std::string_view::npos ||
      event.name.find('.') != std::string_view::npos) {
    return Error("a name may not contain / or .");
  }
  if (event.masks.size() > kMostMergedBytes) {
    return Error("um: is longer than ", kMostMergedBytes, " bytes");
  }
  if (!event.counters.empty() && !IsListOfNumbers(event.counters) &&
      !absl::EqualsIgnoreCase(event.counters, "cpuid")) {
    return Error(Quoted(event.counters), " is neither counter numbers joined by commas, nor cpuid");
  }
  return absl::OkStatus();
}

absl::Status ParseMaskHeader(std::string_view line, Mask& mask) {
  std::string_view values[std::size(kMaskKeys)];
  PMUKIT_RETURN_IF_ERROR(TakePairs(line, kMaskKeys, values));
  mask.name = values[kMaskName];
  if (!line.empty()) return Error("a mask has no description; those belong to its entries");
  for (const MaskKey key : {kMaskName, kType}) {
    if (values[key].empty()) return Error("the mask lacks its ", kMaskKeys[key], ":");
  }
  using enum Mask::Type;
  constexpr Mask::Type kTypes[] = {kMandatory, kExclusive, kBitmask};
  const auto* const type = std::ranges::find_if(kTypes, [&](Mask::Type one) {
    return absl::StartsWithIgnoreCase(values[kType], NameOf(one));
  });
  if (type == std::end(kTypes)) {
    return Error(Quoted(values[kType]), " is none of mandatory, exclusive and bitmask");
  }
  mask.type = *type;
  if (HasHexPrefix(values[kDefault])) return ReadNumber(values[kDefault], 16, mask.default_value);
  mask.default_name = values[kDefault];
  return absl::OkStatus();
}

absl::Status ParseMaskEntry(std::string_view line, MaskEntry& entry) {
  const std::string_view value = TakeWord(line);
  if (!HasHexPrefix(value)) {
    return Error("an entry starts with 0x and its value, not ", Quoted(value));
  }
  PMUKIT_RETURN_IF_ERROR(ReadNumber(value, 16, entry.value));
  if (StartsWithKey(line, "extra")) {
    entry.extra = TakeWord(line).substr(sizeof "extra");
    PMUKIT_RETURN_IF_ERROR(CheckFlags(entry.extra));
    entry.name = TakeWord(line);
    if (entry.name.empty()) return Error("an entry with extra: needs a name after it");
  }
  entry.description = line.empty() ? entry.name : line;
  return absl::OkStatus();
}

bool IsProse(std::string_view line) {
  if (HasHexPrefix(line)) return false;
  for (bool first = true; !line.empty(); first = false) {
    const std::string_view word = TakeWord(line);
    // In a title, a colon has a space after it.
    const auto starts = [&](std::string_view key) {
      return StartsWithKey(word, key) && (first || !word.ends_with(':'));
    };
    if (std::ranges::any_of(kEventKeys, starts) || std::ranges::any_of(kMaskKeys, starts) ||
        starts("include")) {
      return false;
    }
  }
  return true;
}

}  // namespace pmukit::cell::oprofile::internal
