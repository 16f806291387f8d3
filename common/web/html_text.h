#ifndef PMUKIT_COMMON_WEB_HTML_TEXT_H_
#define PMUKIT_COMMON_WEB_HTML_TEXT_H_

#include <string>
#include <string_view>

#include "absl/strings/str_replace.h"
#include "pmukit/common/text/plain_text.h"

namespace pmukit::internal {

// Any bytes as plain text, for between tags or for an attribute in double quotes.
inline std::string HtmlText(std::string_view bytes) {
  return absl::StrReplaceAll(IsPlainAscii(bytes) ? std::string(bytes) : PlainText(bytes),
                             {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}});
}

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_WEB_HTML_TEXT_H_
