#ifndef PMUKIT_IBS_EXPORT_CODE_IDENTITY_H_
#define PMUKIT_IBS_EXPORT_CODE_IDENTITY_H_

#include <cstdint>
#include <optional>
#include <string_view>

#include "pmukit/ibs/symbols/place.h"

// What tells an instruction on any machine, wherever its binary was installed or loaded.
namespace pmukit::ibs::internal {

// In hex, or "" if the capture has none. It lives as long as the binary.
std::string_view BuildIdOf(const MappedBinary* mapped);

// In a file, or from the start of the kernel or of a module. Other code has none.
std::optional<uint64_t> CodeOffsetOf(const Place& place);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_EXPORT_CODE_IDENTITY_H_
