#ifndef PMUKIT_AIE_TRACE_DECODING_SPANS_H_
#define PMUKIT_AIE_TRACE_DECODING_SPANS_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "pmukit/aie/trace/decoding/trace.h"

// The third layer: when each event was asserted.
namespace pmukit::aie::trace {

// Adjacent cycles with one event.
struct Span {
  size_t unit;  // Among the trace's.
  int position;
  uint64_t start;  // In cycles since the first unit of its slice started.
  uint64_t cycles;
  bool start_is_known = true;  // After damage, `start` is only the earliest that it can be.

  friend constexpr auto operator<=>(const Span&, const Span&) = default;
};

// Visits the spans of the units in event-time mode; those of one position come in order. Returns
// the trace's warnings, with those of its frames.
std::vector<std::string> ForEachSpan(const Trace& trace,
                                     absl::FunctionRef<void(const Span&)> visit);

}  // namespace pmukit::aie::trace

#endif  // PMUKIT_AIE_TRACE_DECODING_SPANS_H_
