#include "pmukit/aie/trace/decoding/spans.h"

#include "pmukit/aie/trace/decoding/timeline.h"

namespace pmukit::aie::trace {
namespace {

struct SpanViewer : internal::Viewer {
  void OnSpan(size_t unit, int position, uint64_t start, uint64_t end) const {
    visit({unit, position, start, end - start, !is_early[unit]});
  }
  void OnGap(size_t unit, const internal::Gap& gap) { is_early[unit] = !gap.later_times_are_known; }

  absl::FunctionRef<void(const Span&)> visit;
  std::vector<bool> is_early;
};

}  // namespace

std::vector<std::string> ForEachSpan(const Trace& trace,
                                     absl::FunctionRef<void(const Span&)> visit) {
  SpanViewer viewer = {{}, visit, std::vector<bool>(trace.units().size())};
  return internal::Show(trace, viewer);
}

}  // namespace pmukit::aie::trace
