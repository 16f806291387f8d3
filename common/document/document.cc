#include "pmukit/common/document/document.h"

#include <utility>

#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace pmukit::internal {

Paragraph Prose(std::string text) { return {{Phrase{std::move(text)}}}; }

Paragraph Warning(std::string text) {
  return {{{"Warning: ", Phrase::Style::kStrong}, {std::move(text)}}, Paragraph::Kind::kWarning};
}

Preformatted Verbatim(std::string_view text) {
  return {absl::StrSplit(absl::StripSuffix(text, "\n"), '\n')};
}

Section AsSection(Document document, std::string heading) {
  document.parts.emplace(document.parts.begin(), std::move(document.facts));
  return {std::move(heading), std::move(document.parts)};
}

void ForEachPart(const std::vector<Part>& parts, absl::FunctionRef<void(const Part&)> visit) {
  for (const Part& part : parts) {
    visit(part);
    if (const auto* const section = std::get_if<Section>(&part)) ForEachPart(section->parts, visit);
  }
}

std::string MakeId(std::initializer_list<std::string_view> names) {
  return absl::StrJoin(names, {&kBetweenNamesOfId, 1});
}

}  // namespace pmukit::internal
