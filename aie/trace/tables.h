#ifndef PMUKIT_AIE_TRACE_TABLES_H_
#define PMUKIT_AIE_TRACE_TABLES_H_

#include "pmukit/aie/trace/summary.h"
#include "pmukit/aie/trace/trace.h"
#include "pmukit/common/document/document.h"

namespace pmukit::aie::trace::internal {

// What `aie trace` prints. The arguments must outlive it.
pmukit::internal::Document DocumentOf(const Trace& trace, const Summary& summary);

}  // namespace pmukit::aie::trace::internal

#endif  // PMUKIT_AIE_TRACE_TABLES_H_
