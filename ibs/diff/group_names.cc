#include "pmukit/ibs/diff/group_names.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <set>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"

namespace pmukit::ibs::internal {
namespace {

using Paths = std::set<std::string>;
using PathsOfRuns = std::array<std::vector<Paths>, 2>;  // By side.
using Endings = std::map<std::string, std::string>;

struct FileKey {
  Key key;
  const std::string* (*text)(const Subject&);
  bool has_line = false;  // The text is "FILE:LINE".
};

constexpr FileKey kFileKeys[] = {
    {.key = Key::kBinary, .text = [](const Subject& one) { return one.site->function->binary; }},
    {.key = Key::kMapping, .text = [](const Subject& one) { return one.data_site->mapping; }},
    {.key = Key::kLine,
     .text = [](const Subject& one) { return one.site->line; },
     .has_line = true},
    {.key = Key::kAllocation,
     .text = [](const Subject& one) { return one.data_site->allocation_line(); },
     .has_line = true},
};

// The path, and what follows it.
std::pair<std::string_view, std::string_view> Split(const FileKey& key, std::string_view text) {
  const size_t end = key.has_line ? std::min(text.rfind(':'), text.size()) : text.size();
  return {text.substr(0, end), text.substr(end)};
}

// The shortest first, and the whole path last.
std::vector<std::string_view> EndingsOf(std::string_view path) {
  std::vector<std::string_view> endings;
  for (size_t start = path.size(); start > 0; --start) {
    if (path[start - 1] == '/') endings.push_back(path.substr(start));
  }
  endings.push_back(path);
  return endings;
}

Endings UniqueEndings(const PathsOfRuns& sides) {
  std::set<std::string_view> shared;
  Endings endings;
  for (const std::vector<Paths>& runs : sides) {
    for (const Paths& run : runs) {
      std::set<std::string_view> seen;
      for (const std::string& path : run) {
        endings[path] = path;
        for (const std::string_view ending : EndingsOf(path)) {
          if (!seen.insert(ending).second) shared.insert(ending);
        }
      }
    }
  }
  for (auto& [path, ending] : endings) {
    for (const std::string_view one : EndingsOf(path)) {
      if (shared.contains(one)) continue;
      ending = one;
      break;
    }
  }
  return endings;
}

// Beside old/lib/util.c, the ending of old/util.c takes in the build's folder, so new/util.c would
// not match it. Such a file goes by its path below the folder that it shares with its namesakes.
void DropBuildFolders(const PathsOfRuns& sides, Endings& endings) {
  std::array<std::map<std::string_view, Paths>, 2> by_name;
  std::array<std::set<std::string>, 2> used;
  for (size_t side = 0; side < sides.size(); ++side) {
    for (const Paths& run : sides[side]) {
      for (const std::string& path : run) {
        by_name[side][EndingsOf(path).front()].insert(path);
        used[side].insert(endings[path]);
      }
    }
  }
  for (size_t side = 0; side < sides.size(); ++side) {
    for (const auto& [name, paths] : by_name[side]) {
      if (paths.size() < 2) continue;
      const std::string_view common =
          absl::FindLongestCommonPrefix(*paths.begin(), *paths.rbegin());
      const size_t folder_size = common.rfind('/') + 1;
      for (const std::string& path : paths) {
        std::string& ending = endings[path];
        if (!used[1 - side].contains(ending) && path.size() - folder_size < ending.size())
          ending = path.substr(folder_size);
      }
    }
  }
}

// They are in their normal forms, which it adds to `normal`.
Paths PathsOf(const FileKey& key, const ViewResult& result,
              std::map<std::string_view, std::string>& normal) {
  Paths paths;
  for (const Group* const group : result.Top(SIZE_MAX)) {
    const std::string* const text = key.text(*group);
    if (text == nullptr) continue;
    const auto [path, is_new] = normal.try_emplace(Split(key, *text).first);
    if (is_new) path->second = std::filesystem::path(path->first).lexically_normal();
    paths.insert(path->second);
  }
  return paths;
}

}  // namespace

GroupNames::GroupNames(const Sides& sides) : keys_(sides[0].front().result->query().by) {
  for (const FileKey& key : kFileKeys) {
    if (!keys_.Has(key.key)) continue;
    std::map<std::string_view, std::string>& by_path = endings_[key.key];
    PathsOfRuns paths;
    for (size_t side = 0; side < sides.size(); ++side) {
      for (const Run& run : sides[side]) paths[side].push_back(PathsOf(key, *run.result, by_path));
    }
    Endings endings = UniqueEndings(paths);
    DropBuildFolders(paths, endings);
    for (auto& [path, ending] : by_path) ending = endings[ending];
  }
}

LastingKey GroupNames::Of(const Subject& group) const {
  LastingKey names = LastingKeyOf(group, keys_);
  for (const FileKey& key : kFileKeys) {
    if (!keys_.Has(key.key) || key.text(group) == nullptr) continue;
    const auto [path, line] = Split(key, *key.text(group));
    std::ranges::find(names, NameOf(key.key), &LastingKey::value_type::first)->second =
        absl::StrCat(endings_.at(key.key).at(path), line);
  }
  return names;
}

}  // namespace pmukit::ibs::internal
