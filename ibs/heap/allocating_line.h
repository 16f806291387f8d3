#ifndef PMUKIT_IBS_HEAP_ALLOCATING_LINE_H_
#define PMUKIT_IBS_HEAP_ALLOCATING_LINE_H_

#include <cstdint>
#include <string_view>

#include "pmukit/common/binary/source_line.h"
#include "pmukit/ibs/symbols/binary_names.h"

namespace pmukit::ibs::internal::heap {

// Whether a binary is the system's, an allocator or our own library, whatever lines it may have.
bool IsSystemLibrary(std::string_view path);

// Whether it is known, and in no header of the system or the compiler.
bool IsUsersLine(const pmukit::internal::SourceLine& line);

// The innermost line of the user's own code at `offset`, or else the outermost one.
pmukit::internal::SourceLine UsersLineAt(BinaryNames& binary, uint64_t offset);

// The innermost line of the user's own code among those of the call at `offset`. It is empty if all
// are of the standard library or of wrappers, so that the caller is to be asked.
pmukit::internal::SourceLine AllocatingLineAt(BinaryNames& binary, uint64_t offset);

}  // namespace pmukit::ibs::internal::heap

#endif  // PMUKIT_IBS_HEAP_ALLOCATING_LINE_H_
