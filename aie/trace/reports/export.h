#ifndef PMUKIT_AIE_TRACE_REPORTS_EXPORT_H_
#define PMUKIT_AIE_TRACE_REPORTS_EXPORT_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "pmukit/aie/trace/decoding/trace.h"

namespace pmukit::aie::trace {

enum class ExportFormat : uint8_t {
  kPerfetto,  // Chrome's JSON, in true time, with a slice for each span, call and gap.
  kCsv,       // A row for each span.
  kMlirAie,   // The JSON of mlir-aie's parser, in cycles. It holds all packets in memory.
};

// Gives the text to `write` in pieces, and stops if that fails. Returns the trace's warnings, with
// those of its frames.
absl::StatusOr<std::vector<std::string>> Export(
    const Trace& trace, ExportFormat format,
    absl::FunctionRef<absl::Status(std::string_view)> write);

}  // namespace pmukit::aie::trace

#endif  // PMUKIT_AIE_TRACE_REPORTS_EXPORT_H_
