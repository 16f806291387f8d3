#ifndef PMUKIT_COMMON_BINARY_FUNCTION_RANGES_H_
#define PMUKIT_COMMON_BINARY_FUNCTION_RANGES_H_

#include <cstdint>
#include <vector>

#include "pmukit/common/base/address_directory.h"
#include "pmukit/common/binary/elf_file.h"

namespace pmukit::internal {

// Where functions start and end, by the file's .eh_frame, which stripping leaves.
class FunctionRanges {
 public:
  struct Range {
    uint64_t start;
    uint64_t end;
  };

  explicit FunctionRanges(const ElfFile& file);

  // Null if no function is there.
  const Range* Find(uint64_t address) const;
  // Of the first function after the address, or UINT64_MAX.
  uint64_t NextStart(uint64_t address) const;

 private:
  std::vector<Range> ranges_;  // By start.
  AddressDirectory<Range, &Range::start> directory_;
};

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_BINARY_FUNCTION_RANGES_H_
