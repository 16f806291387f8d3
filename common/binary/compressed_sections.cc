#include "pmukit/common/binary/compressed_sections.h"

#include <lzma.h>

#include <algorithm>
#include <cstdint>
#include <new>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "zstd.h"
#include "zstd_errors.h"

namespace pmukit::internal {
namespace {

constexpr uint32_t kZstd = 2;  // ELFCOMPRESS_ZSTD
constexpr size_t kMostMiniDebugBytes = 256 << 20;

bool IsUnused(std::string_view name) {
  constexpr std::string_view kPrefixes[] = {".debug_loc", ".debug_mac", ".debug_pub",
                                            ".debug_aranges"};
  return std::ranges::any_of(kPrefixes, [&](auto prefix) { return name.starts_with(prefix); });
}

absl::Status Damaged(std::string_view section) {
  return absl::DataLossError(absl::StrCat("its compressed section ", section, " is damaged"));
}

}  // namespace

absl::Status PrepareDwarf(ElfFile& file, bool with_locations) {
  for (const ElfFile::Section& section : file.Sections()) {
    if ((section.header.sh_flags & SHF_COMPRESSED) == 0 || !section.name.starts_with(".debug_")) {
      continue;
    }
    if (IsUnused(section.name) && !(with_locations && section.name.starts_with(".debug_loc"))) {
      file.Replace(section, "");
      continue;
    }
    GElf_Chdr header;
    if (gelf_getchdr(section.handle, &header) == nullptr ||
        header.ch_size > std::max<uint64_t>(1000 * section.header.sh_size, 64 << 20)) {
      return Damaged(section.name);
    }
    if (header.ch_type == ELFCOMPRESS_ZLIB) continue;
    if (header.ch_type != kZstd) {
      return absl::UnimplementedError("its DWARF is compressed with neither zlib nor zstd");
    }
    const std::string_view packed =
        ElfFile::ContentsOf(section).substr(gelf_fsize(file.handle(), ELF_T_CHDR, 1, EV_CURRENT));
    std::string plain(header.ch_size, '\0');
    const size_t size = ZSTD_decompress(plain.data(), plain.size(), packed.data(), packed.size());
    if (ZSTD_getErrorCode(size) == ZSTD_error_memory_allocation) throw std::bad_alloc();
    if (size != plain.size()) return Damaged(section.name);
    file.Replace(section, std::move(plain));
  }
  return absl::OkStatus();
}

absl::StatusOr<std::unique_ptr<ElfFile>> MiniDebugInfoOf(const ElfFile& file) {
  const std::optional<ElfFile::Section> section = file.FindSection(".gnu_debugdata");
  if (!section) return nullptr;
  const std::string_view packed = ElfFile::ContentsOf(*section);
  for (size_t room = 8 * (packed.size() + 1); room < 2 * kMostMiniDebugBytes; room *= 2) {
    std::string plain(std::min(room, kMostMiniDebugBytes), '\0');
    uint64_t most_memory = kMostMiniDebugBytes;
    size_t read = 0;
    size_t written = 0;
    const lzma_ret result = lzma_stream_buffer_decode(
        &most_memory, 0, nullptr, reinterpret_cast<const uint8_t*>(packed.data()), &read,
        packed.size(), reinterpret_cast<uint8_t*>(plain.data()), &written, plain.size());
    if (result == LZMA_MEM_ERROR) throw std::bad_alloc();
    if (result == LZMA_BUF_ERROR) continue;
    if (result != LZMA_OK) break;
    plain.resize(written);
    if (auto inner = ElfFile::FromBytes(std::move(plain)); inner.ok()) return inner;
    break;
  }
  return Damaged(section->name);
}

}  // namespace pmukit::internal
