#include "pmukit/common/text/short_name.h"

#include <cstddef>

namespace pmukit::internal {
namespace {

constexpr size_t kLongest = 60;
constexpr int kDeepestKept = 3;

// Keeps the arguments of `kept` levels of templates.
std::string CutBelow(std::string_view name, int kept) {
  std::string text;
  int depth = 0;
  for (size_t i = 0; i < name.size(); ++i) {
    const std::string_view before = name.substr(0, i);
    const bool is_operator = before.ends_with("operator") || before.ends_with("operator<") ||
                             before.ends_with("operator>") || before.ends_with("operator-") ||
                             before.ends_with("operator<=");
    if (name[i] == '>' && !is_operator && depth > 0) --depth;
    if (depth <= kept) text += name[i];
    if (name[i] == '<' && !is_operator && depth++ == kept) text += "...";
  }
  return depth == 0 ? text : std::string(name);
}

}  // namespace

std::string ShortName(std::string_view name) {
  std::string text(name);
  for (int kept = kDeepestKept; kept >= 0 && text.size() > kLongest; --kept) {
    text = CutBelow(name, kept);
  }
  return text;
}

}  // namespace pmukit::internal
