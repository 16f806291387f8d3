#include "pmukit/ibs/annotate/source_files.h"

#include <algorithm>
#include <filesystem>
#include <optional>
#include <system_error>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/io/text_file.h"
#include "pmukit/common/text/plain_text.h"

namespace pmukit::ibs {
namespace {

namespace fs = std::filesystem;
using pmukit::internal::PlainText;
using pmukit::internal::TextFile;

constexpr size_t kMostBytes = 64 << 20;
constexpr size_t kLongestLine = 300;

bool IsFile(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

std::optional<fs::path> FindMoved(const std::vector<std::string>& folders, std::string_view path) {
  for (size_t slash = 0; slash != std::string_view::npos; path.remove_prefix(slash + 1)) {
    for (const std::string& folder : folders) {
      if (!path.starts_with('/') && IsFile(fs::path(folder) / path)) return fs::path(folder) / path;
    }
    slash = path.find('/');
  }
  return std::nullopt;
}

bool IsNewer(const fs::path& source, const fs::path& other) {
  std::error_code ignored;
  return IsFile(other) &&
         fs::last_write_time(source, ignored) > fs::last_write_time(other, ignored);
}

absl::StatusOr<TextFile> Open(const std::string& path) {
  PMUKIT_ASSIGN_OR_RETURN(Input input, Input::Open(path));
  return TextFile::From(std::move(input), kMostBytes);
}

}  // namespace

std::vector<std::string> SourceFiles::Read(const std::string& path,
                                           std::span<const std::string> made_from_it) {
  const std::optional<fs::path> moved = FindMoved(folders_, path);
  if (!moved && !IsFile(path)) {
    missing_.push_back(PlainText(path));
    return {};
  }
  const absl::StatusOr<TextFile> file = Open(files_read_.emplace_back(moved.value_or(path)));
  if (!file.ok()) {
    warnings_.emplace_back(file.status().message());
    return {};
  }
  const auto older = std::ranges::find_if(
      made_from_it, [&](const std::string& one) { return IsNewer(path, one); });
  if (!moved && older != made_from_it.end()) {
    warnings_.push_back(PlainText(absl::StrCat(
        path, " has changed since ", *older, " was made, so its lines may not be those that ran")));
  }
  std::vector<std::string> lines;
  for (pmukit::internal::Lines rest(file->text()); const auto line = rest.Next();) {
    lines.push_back(PlainText(absl::StrReplaceAll(line->substr(0, kLongestLine), {{"\t", " "}})));
  }
  return lines;
}

std::string_view SourceFiles::LineOf(const std::string& directory, const std::string& path,
                                     size_t number, std::span<const std::string> made_from_it) {
  const auto [file, is_new] = lines_.try_emplace((fs::path(directory) / path).lexically_normal());
  if (is_new) file->second = Read(file->first, made_from_it);
  return number - 1 < file->second.size() ? std::string_view(file->second[number - 1]) : "";
}

std::vector<std::string> SourceFiles::warnings() const {
  std::vector<std::string> warnings = warnings_;
  if (!missing_.empty()) {
    warnings.push_back(absl::StrCat(
        "the source ", missing_.front(),
        missing_.size() > 1 ? absl::StrCat(" and ", missing_.size() - 1, " more were") : " was",
        " not found; --source-dir says where sources are now"));
  }
  return warnings;
}

}  // namespace pmukit::ibs
