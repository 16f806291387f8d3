#include "pmukit/aie/ct/probe_header.h"

#include <algorithm>
#include <charconv>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "pmukit/common/text/quote.h"

namespace pmukit::aie::ct::internal {
namespace {

bool ConsumeNumber(std::string_view& text, uint32_t& number) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  text.remove_prefix(end - text.data());
  return error == std::errc();
}

// Reads `prefix` and then numbers and ranges, joined by commas.
bool ParseList(std::string_view text, std::string_view prefix, std::vector<Range>& list) {
  if (!absl::ConsumePrefix(&text, prefix)) return false;
  do {
    Range& range = list.emplace_back();
    if (!ConsumeNumber(text, range.first)) return false;
    range.last = range.first;
    if (absl::ConsumePrefix(&text, "-") &&
        (!ConsumeNumber(text, range.last) || range.last < range.first)) {
      return false;
    }
  } while (absl::ConsumePrefix(&text, ","));
  return text.empty();
}

absl::Status NotOfForm(std::string_view header, std::string_view form) {
  return absl::InvalidArgumentError(
      absl::StrCat(pmukit::internal::Quoted(header), " is not of the form ", form));
}

}  // namespace

bool IsProbeFileName(std::string_view name) {
  return !name.empty() && std::ranges::all_of(name, [](char c) {
    return absl::ascii_isalnum(c) || c == '_' || c == '.' || c == '/';
  });
}

absl::StatusOr<Probe> ParseProbeHeader(std::string_view header) {
  const std::vector<std::string_view> parts = absl::StrSplit(header, absl::MaxSplits(':', 4));
  Probe probe;
  const auto controllers = [&](size_t part) {
    return ParseList(parts[part], "uc", probe.controllers);
  };
  if (parts[0] == "begin" || parts[0] == "end") {
    probe.kind = parts[0] == "begin" ? Probe::Kind::kBegin : Probe::Kind::kEnd;
    if (parts.size() == 1) {
      probe.controllers = {{0, 0}};
    } else if (parts.size() != 2 || !controllers(1)) {
      return NotOfForm(header, "begin:uc0,4");
    }
  } else if (parts[0] == "jprobe") {
    probe.kind = parts.back().starts_with("line") ? Probe::Kind::kLines : Probe::Kind::kAnnotations;
    if (parts.size() != 4 || !IsProbeFileName(probe.file = parts[1]) || !controllers(2) ||
        !ParseList(parts[3], probe.kind == Probe::Kind::kLines ? "line" : "annotation",
                   probe.places)) {
      return NotOfForm(header,
                       "jprobe:FILE:uc0:line8,20-22, with no space, and only letters, digits, '_', "
                       "'.' and '/' in FILE");
    }
  } else if (parts[0] == "tracepoint") {
    probe.kind = Probe::Kind::kTracepoints;
    if (parts.size() != 3 || !controllers(1) || !ParseList(parts[2], "id", probe.places)) {
      return NotOfForm(header, "tracepoint:uc0:id4-5");
    }
  } else if (parts[0] == "profile") {
    probe.kind = Probe::Kind::kProfile;
    std::string_view rate = parts.back();
    if (uint32_t hertz = 0;
        parts.size() != 3 || !controllers(1) || !ConsumeNumber(rate, hertz) || rate != "hz") {
      return NotOfForm(header, "profile:uc0:1000hz");
    }
  } else {
    return absl::InvalidArgumentError(pmukit::internal::Quoted(header) +
                                      " is not a probe: expected begin, end, jprobe, tracepoint or "
                                      "profile, with its actions on lines of their own");
  }
  if (std::ranges::max(probe.controllers, {}, &Range::last).last > kLastController) {
    return absl::InvalidArgumentError(
        absl::StrCat("controllers are numbered up to ", kLastController));
  }
  return probe;
}

}  // namespace pmukit::aie::ct::internal
