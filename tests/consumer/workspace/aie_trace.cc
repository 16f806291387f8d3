// Usage: aie_trace BUFFER DESIGN

#include <iostream>

#include "pmukit/aie/trace/design_reader.h"
#include "pmukit/aie/trace/summary.h"
#include "pmukit/aie/trace/trace.h"
#include "pmukit/common/io/input.h"

namespace trace = pmukit::aie::trace;

int main(int /*argc*/, char** argv) {
  const trace::Design design = trace::ReadDesign(pmukit::Input::Open(argv[2]).value()).value();
  const trace::Trace opened =
      trace::Trace::Open(pmukit::Input::Open(argv[1]).value(), {.design = design}).value();
  for (const trace::UnitSummary& unit : trace::Summarize(opened).units) {
    if (unit.calls) std::cout << "longest call " << unit.calls->max << '\n';
  }
}
