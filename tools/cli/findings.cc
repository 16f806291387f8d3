#include "pmukit/tools/cli/findings.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"

namespace pmukit::cli {

internal::Document FindingsDocument(std::string_view subject, std::span<const Finding> findings,
                                    Console& console) {
  constexpr std::string_view kSeverities[] = {"error", "warning", "note"};
  internal::Table table = {"findings",
                           {{"file", ""}, {"line", ""}, {"severity", ""}, {"message", ""}}};
  std::vector<std::string> lines;
  for (const auto& [severity, line, message, file] : findings) {
    const std::string_view kind = kSeverities[static_cast<size_t>(severity)];
    table.rows.push_back({file, line, kind, message});
    lines.push_back(absl::StrCat(file, ":", line, ": ", kind, ": ", message));
  }
  const auto errors = std::ranges::count(findings, Finding::Severity::kError, &Finding::severity);
  const auto warnings =
      std::ranges::count(findings, Finding::Severity::kWarning, &Finding::severity);
  lines.push_back(absl::StrCat(subject, ": ", errors, errors == 1 ? " error, " : " errors, ",
                               warnings, warnings == 1 ? " warning" : " warnings"));
  if (errors > 0) console.MarkFailed();
  return {{{"error_count", "", errors}, {"warning_count", "", warnings}},
          {std::move(table), internal::Preformatted{std::move(lines)}},
          "findings"};
}

}  // namespace pmukit::cli
