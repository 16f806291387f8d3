#ifndef PMUKIT_TOOLS_CLI_SEARCH_H_
#define PMUKIT_TOOLS_CLI_SEARCH_H_

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace pmukit::cli {

using Search = std::function<bool(std::string_view text)>;

// Looks for a regular expression, or for its very text, in any letter case. Without a pattern, all
// text matches.
absl::StatusOr<Search> SearchFor(const std::optional<std::string>& pattern);

}  // namespace pmukit::cli

#endif  // PMUKIT_TOOLS_CLI_SEARCH_H_
