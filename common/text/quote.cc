#include "pmukit/common/text/quote.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"

namespace pmukit::internal {

std::string Printable(std::string_view text) {
  std::string printable;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    // U+0080 to U+009F are control characters too.
    if (c == '\xc2' && i + 1 < text.size() && (text[i + 1] & 0xe0) == 0x80) {
      absl::StrAppend(&printable, "\\x", absl::Hex(text[++i], absl::kZeroPad2));
    } else if (absl::ascii_iscntrl(c)) {
      absl::StrAppend(&printable, "\\x", absl::Hex(c, absl::kZeroPad2));
    } else {
      printable += c;
    }
  }
  return printable;
}

std::string Quoted(std::string_view text) {
  constexpr size_t kLongest = 80;
  const std::string visible = absl::StrReplaceAll(
      Printable(text.substr(0, kLongest)), {{"\u00a0", "<no-break space>"}, {"\ufeff", "<BOM>"}});
  return absl::StrCat("'", visible, text.size() > kLongest ? "...'" : "'");
}

}  // namespace pmukit::internal
