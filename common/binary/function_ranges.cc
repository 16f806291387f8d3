#include "pmukit/common/binary/function_ranges.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

#include <optional>
#include <span>
#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "pmukit/common/base/endian.h"
#include "pmukit/common/base/radix_sort.h"

namespace pmukit::internal {
namespace {

// The bytes of a pointer in this encoding, or 0 if that varies or is rare.
size_t WidthOf(uint8_t encoding) {
  const int format = encoding & 0x07;
  return format == DW_EH_PE_udata4 ? 4 : format == DW_EH_PE_udata8 ? 8 : 0;
}

// How the entries under `cie` write addresses, which its augmentation "R" says.
uint8_t EncodingOf(const Dwarf_CIE& cie) {
  size_t at = 0;
  for (const char* letter = cie.augmentation; *letter != 0 && at < cie.augmentation_data_size;
       ++letter) {
    if (*letter == 'R') return cie.augmentation_data[at];
    if (*letter == 'P') at += 1 + WidthOf(cie.augmentation_data[at]);
    if (*letter == 'L') ++at;
  }
  return DW_EH_PE_udata8;
}

uint64_t Load(const uint8_t* bytes, uint8_t encoding) {
  const char* const start = reinterpret_cast<const char*>(bytes);
  if (WidthOf(encoding) == 8) return LoadLittle<uint64_t>(start);
  if ((encoding & DW_EH_PE_signed) != 0) return LoadLittle<int32_t>(start);
  return LoadLittle<uint32_t>(start);
}

}  // namespace

FunctionRanges::FunctionRanges(const ElfFile& file) {
  const std::optional<ElfFile::Section> section = file.FindSection(".eh_frame");
  Elf_Data* const data = section ? elf_getdata(section->handle, nullptr) : nullptr;
  if (data == nullptr || data->d_buf == nullptr) return;
  const auto* const ident =
      reinterpret_cast<const unsigned char*>(elf_getident(file.handle(), nullptr));
  absl::flat_hash_map<Dwarf_Off, uint8_t> encodings;
  constexpr size_t kLeastEntryBytes = 20;
  ranges_.reserve(data->d_size / kLeastEntryBytes);
  Dwarf_CFI_Entry entry;
  for (Dwarf_Off at = 0, next = 0; dwarf_next_cfi(ident, data, true, at, &next, &entry) == 0;
       at = next) {
    if (dwarf_cfi_cie_p(&entry)) {
      encodings[at] = EncodingOf(entry.cie);
      continue;
    }
    const uint8_t encoding = encodings[entry.fde.CIE_pointer];
    const size_t width = WidthOf(encoding);
    if (width == 0 || entry.fde.end - entry.fde.start < static_cast<ptrdiff_t>(2 * width)) continue;
    uint64_t start = Load(entry.fde.start, encoding);
    if ((encoding & 0x70) == DW_EH_PE_pcrel) {
      start += section->header.sh_addr + (entry.fde.start - static_cast<uint8_t*>(data->d_buf));
    }
    ranges_.push_back({start, start + Load(entry.fde.start + width, encoding)});
  }
  RadixSort<Range>(ranges_, &Range::start);
  directory_ = decltype(directory_)(ranges_);
}

const FunctionRanges::Range* FunctionRanges::Find(uint64_t address) const {
  const std::span<const Range> before = directory_.UpTo(ranges_, address);
  return !before.empty() && address < before.back().end ? &before.back() : nullptr;
}

uint64_t FunctionRanges::NextStart(uint64_t address) const {
  const size_t next = directory_.UpTo(ranges_, address).size();
  return next < ranges_.size() ? ranges_[next].start : UINT64_MAX;
}

}  // namespace pmukit::internal
