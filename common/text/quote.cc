#include "pmukit/common/text/quote.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"

namespace pmukit::internal {
namespace {

// The code of a line separator, or of a character that reorders text, at the start of `text`; or 0.
int LayoutControlAt(std::string_view text) {
  if (text.size() < 3 || text[0] != '\xe2' || (text[1] & 0xfe) != 0x80 ||
      (text[2] & 0xc0) != 0x80) {
    return 0;
  }
  const int code = 0x2000 | (text[1] & 0x3f) << 6 | (text[2] & 0x3f);
  return (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069) ? code : 0;
}

}  // namespace

std::string Printable(std::string_view text) {
  std::string printable;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    // U+0080 to U+009F are control characters too.
    if (c == '\xc2' && i + 1 < text.size() && (text[i + 1] & 0xe0) == 0x80) {
      absl::StrAppend(&printable, "\\x", absl::Hex(text[++i], absl::kZeroPad2));
    } else if (const int code = LayoutControlAt(text.substr(i)); code != 0) {
      absl::StrAppend(&printable, "\\u", absl::Hex(code));
      i += 2;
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
