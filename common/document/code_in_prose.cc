#include "pmukit/common/document/code_in_prose.h"

#include <string>
#include <utility>

#include "absl/strings/str_split.h"

namespace pmukit::internal {

Paragraph ProseOf(std::vector<Phrase> lead, std::string_view text, Paragraph::Kind kind) {
  bool is_code = false;
  for (const std::string_view piece : absl::StrSplit(text, '`')) {
    lead.push_back({std::string(piece), is_code ? Phrase::Style::kCode : Phrase::Style::kPlain});
    is_code = !is_code;
  }
  return {std::move(lead), kind};
}

}  // namespace pmukit::internal
