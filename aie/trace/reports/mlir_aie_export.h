#ifndef PMUKIT_AIE_TRACE_REPORTS_MLIR_AIE_EXPORT_H_
#define PMUKIT_AIE_TRACE_REPORTS_MLIR_AIE_EXPORT_H_

#include <string>
#include <vector>

#include "pmukit/aie/trace/decoding/trace.h"
#include "pmukit/common/io/buffered_writer.h"

namespace pmukit::aie::trace::internal {

// The records of mlir-aie's parser, in its order and layout. Returns the warnings.
std::vector<std::string> WriteMlirAieJson(const Trace& trace,
                                          pmukit::internal::BufferedWriter& out);

}  // namespace pmukit::aie::trace::internal

#endif  // PMUKIT_AIE_TRACE_REPORTS_MLIR_AIE_EXPORT_H_
