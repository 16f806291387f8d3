#include "pmukit/tools/cli/search.h"

#include <memory>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "pmukit/common/text/quote.h"
#include "re2/re2.h"

namespace pmukit::cli {

absl::StatusOr<Search> SearchFor(const std::optional<std::string>& pattern) {
  RE2::Options options(RE2::Quiet);
  options.set_case_sensitive(false);
  auto regex = std::make_shared<RE2>(pattern.value_or(""), options);
  if (!regex->ok()) {
    return absl::InvalidArgumentError(absl::StrCat(internal::Quoted(regex->pattern()),
                                                   " is no regular expression: ", regex->error()));
  }
  return [regex](std::string_view text) {
    return RE2::PartialMatch(text, *regex) || absl::StrContainsIgnoreCase(text, regex->pattern());
  };
}

}  // namespace pmukit::cli
