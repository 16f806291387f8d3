#include "pmukit/common/io/text_file.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/text/spaces.h"

namespace pmukit::internal {
namespace {

constexpr size_t kEvictionStep = 4 << 20;

}  // namespace

absl::StatusOr<TextFile> TextFile::From(Input input, size_t most_bytes) {
  PMUKIT_ASSIGN_OR_RETURN(RawInput whole, RawInput::Whole(std::move(input), most_bytes));
  const std::string_view text = absl::StripPrefix(whole.contents().value_or(""), "\xef\xbb\xbf");
  TextFile file(std::move(whole), text);
  if (file.input_.size() > most_bytes) {
    return absl::InvalidArgumentError(
        absl::StrCat(file.name(), ": is larger than the limit of ", most_bytes >> 20, " MiB"));
  }
  const std::string_view start = text.substr(0, 1024);
  if (start.find('\0') != std::string_view::npos) {
    return file.Error(1, "this is UTF-16 or no text at all; save it as UTF-8");
  }
  // Excel on a Mac can end lines in CR alone.
  if (start.find('\n') == std::string_view::npos && std::ranges::count(start, '\r') > 1) {
    return From(
        Input::FromBytes(file.name(), absl::StrReplaceAll(text, {{"\r\n", "\n"}, {"\r", "\n"}})),
        most_bytes);
  }
  return file;
}

std::string TextFile::Message(size_t line, std::string_view cause) const {
  return absl::StrCat(name(), ":", line, ": ", cause);
}

absl::Status TextFile::Error(size_t line, std::string_view cause) const {
  return absl::InvalidArgumentError(Message(line, cause));
}

void Lines::PlanEviction() {
  evict_at_rest_ = rest_.size() - std::min(rest_.size(), kEvictionStep);
}

void Lines::Evict() {
  const size_t passed = file_->text().size() - rest_.size();
  // Reading on can map the end of the last part again, so that is evicted once more.
  const size_t from = evicted_ - std::min(evicted_, kEvictionStep);
  file_->Evict(file_->text().substr(from, passed - from));
  evicted_ = passed;
  PlanEviction();
}

std::optional<std::string_view> Lines::Next() {
  if (rest_.size() <= evict_at_rest_) [[unlikely]] {
    if (rest_.empty()) return std::nullopt;
    Evict();
  }
  const std::string_view line = rest_.substr(0, rest_.find('\n'));
  rest_.remove_prefix(std::min(line.size() + 1, rest_.size()));
  ++number_;
  return Trim(line);
}

}  // namespace pmukit::internal
