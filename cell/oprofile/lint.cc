#include "pmukit/cell/oprofile/lint.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "pmukit/cell/oprofile/loader.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/text/numbers.h"
#include "pmukit/common/text/quote.h"

namespace pmukit::cell::oprofile {
namespace {

using pmukit::internal::Hex;
using pmukit::internal::Quoted;

void Warn(std::vector<Finding>& findings, Place place, const auto&... parts) {
  findings.push_back(
      {Finding::Severity::kWarning, place.line, absl::StrCat(parts...), std::string(place.file)});
}

std::string Where(Place place, Place seen_from) {
  if (place.file != seen_from.file) return absl::StrCat(place.file, ":", place.line);
  return absl::StrCat("line ", place.line,
                      place.line == seen_from.line ? ", since the file is included twice" : "");
}

void CheckEvents(const Catalog& catalog, std::vector<Finding>& findings) {
  std::map<std::string_view, const Event*> by_name;
  std::map<std::tuple<std::string_view, uint32_t, std::string_view>, const Event*> by_content;
  for (const Event& event : catalog.events) {
    const Event& same =
        *by_content.try_emplace({event.name, event.number, event.masks}, &event).first->second;
    const Event& namesake = *by_name.try_emplace(event.name, &event).first->second;
    if (&same != &event) {
      Warn(findings, event.place, Quoted(event.name), " is a duplicate of ",
           Where(same.place, event.place));
    } else if (namesake.number != event.number) {
      Warn(findings, event.place, Quoted(event.name), " (", Hex(event.number),
           ") is hidden by the event of that name (", Hex(namesake.number), ") on ",
           Where(namesake.place, event.place));
    }
  }
}

void CheckMasks(const Catalog& catalog, std::vector<Finding>& findings) {
  std::set<std::string_view> used;
  for (const Event& event : catalog.events) {
    for (const std::string_view name : absl::StrSplit(event.masks, ',')) used.insert(name);
  }
  std::map<std::string_view, const Mask*> by_name;
  for (const Mask& mask : catalog.masks) {
    if (mask.place.file.empty() || mask.name.empty()) continue;
    const Mask& first = *by_name.try_emplace(mask.name, &mask).first->second;
    if (&first != &mask) {
      Warn(findings, mask.place, "the mask ", Quoted(mask.name), " is hidden by that on ",
           Where(first.place, mask.place));
    } else if (!used.contains(mask.name)) {
      Warn(findings, mask.place, "the mask ", Quoted(mask.name),
           " is unused, which OProfile refuses");
    }
  }
}

}  // namespace

std::vector<Finding> internal::FindingsOf(const Catalog& catalog) {
  std::vector<Finding> findings = catalog.findings;
  CheckEvents(catalog, findings);
  CheckMasks(catalog, findings);
  std::ranges::stable_sort(findings, {},
                           [](const Finding& one) { return std::tie(one.file, one.line); });
  return findings;
}

absl::StatusOr<std::vector<Finding>> Lint(std::string_view folder) {
  PMUKIT_ASSIGN_OR_RETURN(const Catalog catalog, internal::LoadWithErrors(folder));
  return internal::FindingsOf(catalog);
}

}  // namespace pmukit::cell::oprofile
