#include "pmukit/common/binary/shared_dwarf.h"

#include <optional>
#include <string>
#include <string_view>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "pmukit/common/text/plain_text.h"

namespace pmukit::internal {

absl::StatusOr<std::unique_ptr<ElfFile>> OpenSharedDwarf(const ElfFile& file, PartFinder& finder) {
  if (!file.has_dwarf()) return nullptr;
  // libdw would follow its references within the wrong file.
  if (file.FindSection(".debug_sup")) {
    return absl::NotFoundError(
        "libdw cannot read the shared file of dwz --dwarf-5; run dwz without that option");
  }
  std::optional<ElfFile::Section> section = file.FindSection(".gnu_debugaltlink");
  const std::string_view link = section ? ElfFile::ContentsOf(*section) : "";
  const size_t end = link.find('\0');
  if (end == std::string_view::npos) return nullptr;
  const std::string name(link.substr(0, end));
  const std::string id = absl::BytesToHexString(link.substr(end + 1));
  ElfFile::Replace(*section, {});
  std::string cause = "was not found";
  for (const std::string& path : finder.SharedFiles(name, id)) {
    absl::StatusOr<std::unique_ptr<ElfFile>> shared = ElfFile::Open(path);
    if (absl::IsNotFound(shared.status())) continue;
    if (!shared.ok()) {
      cause = absl::StrCat("cannot be used: ", shared.status().message());
      continue;
    }
    if ((*shared)->build_id() == id) return shared;
    cause = "is of another build";
  }
  return absl::NotFoundError(
      absl::StrCat("dwz's shared file ", PlainText(name), " ", cause,
                   "; install the package that has it, or give its folder with --debug-dir"));
}

}  // namespace pmukit::internal
