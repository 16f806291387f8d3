#include "pmukit/ibs/perfdata/directory.h"

#include <cstdint>
#include <filesystem>
#include <map>
#include <system_error>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "pmukit/common/text/quote.h"

namespace pmukit::ibs::perfdata::internal {

absl::StatusOr<std::vector<std::string>> FilesOfDirectory(const std::string& header_path) {
  namespace fs = std::filesystem;
  std::error_code error;
  std::vector<std::string> files = {fs::absolute(header_path, error)};
  const fs::path folder = fs::path(files.front()).parent_path();
  std::multimap<uint32_t, std::string> numbered;
  for (fs::directory_iterator entry(folder, error); entry != fs::directory_iterator();
       entry.increment(error)) {
    const std::string name = entry->path().filename();
    if (uint32_t number = 0;
        name.starts_with("data.") && absl::SimpleAtoi(name.substr(5), &number)) {
      numbered.emplace(number, entry->path());
    }
  }
  for (auto& [number, path] : numbered) {
    if (number + 1 != files.size()) break;
    files.push_back(std::move(path));
  }
  if (!numbered.empty() && files.size() > numbered.size()) return files;
  return absl::NotFoundError(absl::StrCat(pmukit::internal::Printable(folder.native()),
                                          ": this directory capture lacks its file data.",
                                          files.size() - 1));
}

}  // namespace pmukit::ibs::perfdata::internal
