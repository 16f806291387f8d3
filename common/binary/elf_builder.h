#ifndef PMUKIT_COMMON_BINARY_ELF_BUILDER_H_
#define PMUKIT_COMMON_BINARY_ELF_BUILDER_H_

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "pmukit/common/binary/elf_file.h"

// libdw reads only ELF files, so these wrap sections of DWARF in one.
namespace pmukit::internal {

struct NamedBytes {
  std::string_view name;
  std::string_view bytes;
};

std::string BuildElf(std::span<const NamedBytes> sections);

// It copies no bytes, so they must outlive it.
std::unique_ptr<ElfFile> ElfAround(std::span<const NamedBytes> sections);

// Appends a number or struct as it lies in memory.
void AppendRaw(std::string& bytes, const auto& value) {
  bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_BINARY_ELF_BUILDER_H_
