#ifndef PMUKIT_AIE_CT_PROBE_HEADER_H_
#define PMUKIT_AIE_CT_PROBE_HEADER_H_

#include <string_view>

#include "absl/status/statusor.h"
#include "pmukit/aie/ct/script.h"

namespace pmukit::aie::ct::internal {

inline constexpr uint32_t kLastController = 511;
// In the trace buffer, after a page's header.
inline constexpr uint64_t kWordsPerPage = 1020;
inline constexpr uint64_t kWordsPerJprobe = 3;

// Whether a jprobe can name this file.
bool IsProbeFileName(std::string_view name);

// Reads a line such as "jprobe:a.asm:uc0:line8,22-27". The error is only the cause.
absl::StatusOr<Probe> ParseProbeHeader(std::string_view header);

}  // namespace pmukit::aie::ct::internal

#endif  // PMUKIT_AIE_CT_PROBE_HEADER_H_
