#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string>

#include "pmukit/aie/trace/designs/design_reader.h"
#include "pmukit/aie/trace/planning/plan.h"

// The input is read as a design in any form, and as a request for a plan.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  namespace aie = pmukit::aie;
  const std::string text(reinterpret_cast<const char*>(data), size);
  const auto design = aie::trace::ReadDesign(pmukit::Input::FromView("in", text));
  if (!design.ok() && !design.status().message().starts_with("in:")) std::abort();

  for (const aie::Device device : {aie::Device::kAie1, aie::Device::kAie2ps}) {
    const aie::Array array = aie::Array::Usual(device, 2);
    aie::trace::CheckDesign(pmukit::Input::FromView("in", text), {.array = array}).IgnoreError();
    const auto plan = aie::trace::PlanTrace(array, {&text, 1});
    if (plan.ok() && !aie::trace::ReadDesign(pmukit::Input::FromView("plan", plan->mlir)).ok())
      std::abort();
  }
  return 0;
}
