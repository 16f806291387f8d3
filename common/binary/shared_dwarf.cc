#include "pmukit/common/binary/shared_dwarf.h"

#include <optional>
#include <string>
#include <string_view>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "pmukit/common/binary/compressed_sections.h"
#include "pmukit/common/binary/supplement_forms.h"
#include "pmukit/common/text/plain_text.h"

namespace pmukit::internal {
namespace {

struct Link {
  std::string name;
  std::string id;  // In hex.
};

// The section may be compressed, as any of DWARF's.
std::optional<Link> SupplementOf(const ElfFile& file) {
  std::optional<ElfFile::Section> section = file.FindSection(".debug_sup");
  if (!section) return std::nullopt;
  std::optional<PackedSection> packed;
  if ((section->header.sh_flags & SHF_COMPRESSED) != 0) {
    packed.emplace(file, *section).MakeRoom();
    packed->Unpack();
    packed->Show();
  }
  const std::optional<Supplement> found = ReadSupplement(ElfFile::ContentsOf(*section));
  Link link =
      found ? Link{std::string(found->name), absl::BytesToHexString(found->checksum)} : Link();
  ElfFile::Replace(*section, {});
  return link;
}

std::optional<Link> TakeLinkOf(const ElfFile& file) {
  std::optional<ElfFile::Section> section = file.FindSection(".gnu_debugaltlink");
  const std::string_view bytes = section ? ElfFile::ContentsOf(*section) : "";
  const size_t end = bytes.find('\0');
  if (!section || end == std::string_view::npos) return SupplementOf(file);
  Link link = {std::string(bytes.substr(0, end)), absl::BytesToHexString(bytes.substr(end + 1))};
  ElfFile::Replace(*section, {});
  return link;
}

}  // namespace

absl::StatusOr<std::unique_ptr<ElfFile>> OpenSharedDwarf(const ElfFile& file, PartFinder& finder) {
  const std::optional<Link> link = file.has_dwarf() ? TakeLinkOf(file) : std::nullopt;
  if (!link) return nullptr;
  const auto& [name, id] = *link;
  if (name.empty()) return absl::DataLossError("its DWARF is damaged: it names no shared file");
  std::string cause = "was not found";
  for (const std::string& path : finder.SharedFiles(name, id)) {
    absl::StatusOr<std::unique_ptr<ElfFile>> shared = ElfFile::Open(path);
    if (absl::IsNotFound(shared.status())) continue;
    if (!shared.ok()) {
      cause = absl::StrCat("cannot be used: ", shared.status().message());
      continue;
    }
    const std::optional<Link> own = SupplementOf(**shared);
    if (own ? own->name.empty() && own->id == id : (*shared)->build_id() == id) return shared;
    cause = "is of another build";
  }
  return absl::NotFoundError(
      absl::StrCat("dwz's shared file ", PlainText(name), " ", cause,
                   "; install the package that has it, or give its folder with --debug-dir"));
}

}  // namespace pmukit::internal
