#include "pmukit/ibs/annotate/source_files.h"

#include <sys/stat.h>

#include <algorithm>
#include <filesystem>
#include <span>
#include <system_error>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/io/text_file.h"
#include "pmukit/common/io/user_access.h"
#include "pmukit/common/text/plain_text.h"

namespace pmukit::ibs {
namespace {

namespace fs = std::filesystem;
using pmukit::internal::Diagnostic;
using pmukit::internal::PlainText;
using pmukit::internal::ReachedFile;
using pmukit::internal::TextFile;

constexpr size_t kMostBytes = 64 << 20;
constexpr size_t kLongestLine = 300;

constexpr Diagnostic::Kind kNotFound = {.name = "source_not_found",
                                        .of_one = "the source $0 was not found",
                                        .of_many = "$0 sources were not found"};
constexpr Diagnostic::Kind kUnreadable = {.name = "source_unreadable",
                                          .of_one = "the source $0 is not shown: $1",
                                          .of_many = "$0 sources cannot be read"};
constexpr Diagnostic::Kind kPrivate = {
    .name = "source_private",
    .of_one = "the source $0 is not shown, as the binary's owner may not be allowed to read it",
    .of_many = "$0 sources are not shown, as the binary's owner may not be allowed to read them"};
constexpr Diagnostic::Kind kChanged = {
    .name = "source_changed",
    .of_one = "$0 has changed $1, so its lines may not be those that ran",
    .of_many = "$0 sources have changed, so their lines may not be those that ran"};

bool IsFile(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

// `path` has no link.
bool LiesUnder(const fs::path& path, const std::string& folder) {
  std::error_code error;
  const fs::path real = fs::canonical(folder, error);
  return !error && std::ranges::mismatch(real, path).in1 == real.end();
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

// It reads no more than the file's size. That is 0 under /proc, where a file that all may open can
// tell root more than others.
absl::StatusOr<TextFile> TextOf(const ReachedFile& reached) {
  struct stat status = {};
  fstat(reached.file.number(), &status);
  std::string bytes(std::min<size_t>(status.st_size, kMostBytes + 1), '\0');
  const std::string name = PlainText(reached.path.filename().native());
  for (size_t size = 0; size < bytes.size();) {
    PMUKIT_ASSIGN_OR_RETURN(const size_t more,
                            reached.file.Read(std::span(bytes).subspan(size), name));
    size += more;
    if (more == 0) bytes.resize(size);
  }
  return TextFile::From(Input::FromBytes(name, std::move(bytes)), kMostBytes);
}

}  // namespace

SourceFiles::Source SourceFiles::Read(const Maker& maker, const std::string& path) {
  const auto without = [&](const Diagnostic::Kind& kind, std::string_view detail,
                           const char* remedy) {
    return Source{.warning = Diagnostic{kind, 0, PlainText(path), std::string(detail), remedy}};
  };
  const absl::StatusOr<ReachedFile> reached = pmukit::internal::Reach(path, maker.owners);
  if (absl::IsNotFound(reached.status()))
    return without(kNotFound, "", "--source-dir says where sources are now");
  if (!reached.ok()) return without(kUnreadable, reached.status().message(), "");
  files_read_.push_back(path);
  const auto holds_it = [&](const std::string& folder) { return LiesUnder(reached->path, folder); };
  if (!reached->is_open_to_users && std::ranges::none_of(folders_, holds_it))
    return without(kPrivate, "", "--source-dir allows all that lies under a folder");
  const absl::StatusOr<TextFile> file = TextOf(*reached);
  if (!file.ok()) return without(kUnreadable, file.status().message(), "");
  Source source;
  for (pmukit::internal::Lines rest(file->text()); const auto line = rest.Next();) {
    source.lines.push_back(
        PlainText(absl::StrReplaceAll(line->substr(0, kLongestLine), {{"\t", " "}})));
  }
  return source;
}

SourceFiles::Source SourceFiles::Find(const Maker& maker, const std::string& path) {
  Source in_place = Read(maker, path);
  const bool is_usable = !in_place.warning;
  if (is_usable) {
    const auto older = std::ranges::find_if(
        maker.made_from_it, [&](const std::string& one) { return IsNewer(path, one); });
    if (older == maker.made_from_it.end()) return in_place;
    in_place.warning = {kChanged, 0, PlainText(path),
                        PlainText(absl::StrCat("since ", *older, " was made"))};
  }
  // A copy has its own time, which tells nothing.
  const std::optional<fs::path> moved = FindMoved(folders_, path);
  if (std::error_code ignored; !moved || (is_usable && fs::equivalent(*moved, path, ignored)))
    return in_place;
  Source copy = Read(maker, *moved);
  return copy.warning && is_usable ? in_place : copy;
}

std::string_view SourceFiles::LineOf(const Maker& maker, const std::string& directory,
                                     const std::string& path, size_t number, uint64_t samples) {
  const auto [entry, is_new] =
      sources_[maker].try_emplace((fs::path(directory) / path).lexically_normal());
  Source& source = entry->second;
  if (is_new) source = Find(maker, entry->first);
  if (source.warning && (is_new || samples != 0)) {
    source.warning->weight = samples;
    diagnostics_.Add(*source.warning);
  }
  return number - 1 < source.lines.size() ? std::string_view(source.lines[number - 1]) : "";
}

}  // namespace pmukit::ibs
