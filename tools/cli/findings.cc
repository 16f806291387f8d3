#include "pmukit/tools/cli/findings.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"

namespace pmukit::cli {

internal::Report FindingsReport(std::string_view subject, std::span<const Finding> findings,
                                Console& console) {
  constexpr std::string_view kSeverities[] = {"error", "warning", "note"};
  internal::Table table = {
      "findings",
      {{"file", "File"}, {"line", "Line"}, {"severity", "Severity"}, {"message", "Message"}}};
  std::vector<std::string> lines;
  for (const auto& [file, line, severity, message] : findings) {
    table.rows.push_back({file, line, kSeverities[severity], message});
    lines.push_back(absl::StrCat(file, ":", line, ": ", kSeverities[severity], ": ", message));
  }
  const auto errors = std::ranges::count(findings, 0U, &Finding::severity);
  const auto warnings = std::ranges::count(findings, 1U, &Finding::severity);
  lines.push_back(absl::StrCat(subject, ": ", errors, errors == 1 ? " error, " : " errors, ",
                               warnings, warnings == 1 ? " warning" : " warnings"));
  if (errors > 0) console.MarkFailed();
  return {{{"errors", "Errors", errors}, {"warnings", "Warnings", warnings}},
          {std::move(table)},
          0,
          std::move(lines)};
}

}  // namespace pmukit::cli
