#include "pmukit/common/binary/compressed_sections.h"

#include <lzma.h>

#include <algorithm>
#include <cstdint>
#include <new>
#include <span>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "libdeflate.h"
#include "pmukit/common/base/huge_pages.h"
#include "zstd.h"
#include "zstd_errors.h"

namespace pmukit::internal {
namespace {

constexpr uint32_t kZstd = 2;  // ELFCOMPRESS_ZSTD
// Under a hypervisor a huge page can take a millisecond to get, which a small section never repays.
constexpr size_t kFewestForHugePages = 32 << 20;
constexpr size_t kMostMiniDebugBytes = 256 << 20;

absl::Status Damaged(std::string_view section) {
  return absl::DataLossError(absl::StrCat("its compressed section ", section, " is damaged"));
}

// These give whether `packed` filled `plain` exactly.

bool Inflate(std::string_view packed, std::span<char> plain) {
  const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> state(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (state == nullptr) throw std::bad_alloc();
  // Some linkers join several streams.
  while (!plain.empty()) {
    size_t read = 0;
    size_t written = 0;
    if (libdeflate_zlib_decompress_ex(state.get(), packed.data(), packed.size(), plain.data(),
                                      plain.size(), &read, &written) != LIBDEFLATE_SUCCESS) {
      return false;
    }
    packed.remove_prefix(read);
    plain = plain.subspan(written);
  }
  return true;
}

bool Unzstd(std::string_view packed, std::span<char> plain) {
  const size_t size = ZSTD_decompress(plain.data(), plain.size(), packed.data(), packed.size());
  if (ZSTD_getErrorCode(size) == ZSTD_error_memory_allocation) throw std::bad_alloc();
  return size == plain.size();
}

}  // namespace

PackedSection::PackedSection(const ElfFile& file, const ElfFile::Section& section)
    : file_(&file), section_(section) {
  if (gelf_getchdr(section.handle, &header_) == nullptr ||
      header_.ch_size > std::max<uint64_t>(1000 * section.header.sh_size, 64 << 20)) {
    status_ = Damaged(section.name);
  } else if (header_.ch_type != ELFCOMPRESS_ZLIB && header_.ch_type != kZstd) {
    status_ = absl::UnimplementedError("its DWARF is compressed with neither zlib nor zstd");
  } else {
    packed_ =
        ElfFile::ContentsOf(section).substr(gelf_fsize(file.handle(), ELF_T_CHDR, 1, EV_CURRENT));
  }
  if (!status_.ok()) header_.ch_size = 0;
  ElfFile::Replace(section_, {});
}

void PackedSection::Free::operator()(char* memory) const {
  size < kFewestForHugePages ? std::allocator<char>().deallocate(memory, size)
                             : HugePages<char>().deallocate(memory, size);
}

void PackedSection::MakeRoom() {
  const size_t size = header_.ch_size;
  plain_ = {size < kFewestForHugePages ? std::allocator<char>().allocate(size)
                                       : HugePages<char>().allocate(size),
            {size}};
}

void PackedSection::Unpack() {
  if (!status_.ok()) return;
  const auto unpack = header_.ch_type == kZstd ? Unzstd : Inflate;
  if (!unpack(packed_, {plain_.get(), header_.ch_size})) status_ = Damaged(name());
  file_->Release(packed_);
}

void PackedSection::TouchRoom() const {
  constexpr size_t kStep = 256 << 10;
  // A damaged header could claim far more than will be written.
  const size_t size = std::min<size_t>(header_.ch_size, 8 * packed_.size());
  for (size_t at = 0; at + kStep <= size; at += kStep) Prefault(plain_.get() + at, kStep);
}

void PackedSection::Show() {
  if (status_.ok()) ElfFile::Replace(section_, {plain_.get(), header_.ch_size});
  is_shown_ = true;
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
