#include "pmukit/ibs/perfdata/diagnostics.h"

#include <algorithm>
#include <iterator>

#include "absl/strings/str_cat.h"

namespace pmukit::ibs::perfdata::internal {

std::string Diagnostics::Message(uint64_t offset, std::string_view cause) const {
  std::string_view name = input_name_;
  if (!files_.empty()) {
    const auto file = std::prev(files_.upper_bound(offset));
    name = file->second;
    offset -= file->first;
  }
  return absl::StrCat(name, ": byte offset ", offset, " (0x", absl::Hex(offset), "): ", cause);
}

void Diagnostics::GoOnWith(std::string input_name) {
  if (!warnings_.empty()) of_earlier_inputs_ = warnings();
  warnings_.clear();
  input_name_ = std::move(input_name);
}

absl::Status Diagnostics::Error(uint64_t offset, std::string_view cause) const {
  return absl::InvalidArgumentError(Message(offset, cause));
}

void Diagnostics::Warn(uint64_t offset, std::string_view cause) {
  const auto same = std::ranges::find(warnings_, cause, &Warning::cause);
  if (same == warnings_.end()) {
    warnings_.push_back({cause, offset, 0});
  } else {
    ++same->repeats;
  }
}

std::vector<std::string> Diagnostics::warnings() const {
  std::vector<std::string> messages = of_earlier_inputs_;
  for (const Warning& warning : warnings_) {
    std::string& message = messages.emplace_back(Message(warning.first_offset, warning.cause));
    if (warning.repeats > 0) absl::StrAppend(&message, " (and ", warning.repeats, " more like it)");
  }
  return messages;
}

}  // namespace pmukit::ibs::perfdata::internal
