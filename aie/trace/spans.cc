#include "pmukit/aie/trace/spans.h"

#include "pmukit/aie/trace/timeline.h"

namespace pmukit::aie::trace {
namespace {

struct SpanViewer : internal::Viewer {
  void OnSpan(size_t unit, int position, uint64_t start, uint64_t end) const {
    visit({unit, position, start, end - start});
  }

  absl::FunctionRef<void(const Span&)> visit;
};

}  // namespace

std::vector<std::string> ForEachSpan(const Trace& trace,
                                     absl::FunctionRef<void(const Span&)> visit) {
  SpanViewer viewer = {{}, visit};
  return internal::Show(trace, viewer);
}

}  // namespace pmukit::aie::trace
