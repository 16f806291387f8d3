#ifndef PMUKIT_IBS_EXPORT_CODE_IDENTITY_H_
#define PMUKIT_IBS_EXPORT_CODE_IDENTITY_H_

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "pmukit/ibs/symbols/place.h"

// What tells an instruction on any machine, wherever its binary was installed or loaded.
namespace pmukit::ibs::internal {

// In hex, or "" if the capture has none. `listed` is Header::build_ids. The result lives as long as
// both arguments.
std::string_view BuildIdOf(const MappedBinary* mapped,
                           const std::map<std::string, std::string>& listed);

// In a file, or from the start of the kernel or of a module. Other code has none.
std::optional<uint64_t> CodeOffsetOf(const Place& place);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_EXPORT_CODE_IDENTITY_H_
