// Reads the input as xrt.ini, as a selection and as control code. Whatever script they lead to
// must pass its own check.

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <span>
#include <string_view>

#include "pmukit/aie/ct/check.h"
#include "pmukit/aie/ct/writer.h"
#include "pmukit/aie/selection.h"
#include "pmukit/aie/settings.h"

namespace pmukit::aie {
namespace {

void WriteAndCheck(const Array& array, std::span<const Selection> selections,
                   const ct::ControlCode& code) {
  const absl::StatusOr<Plan> plan = MakePlan(array, selections);
  if (!plan.ok()) return;
  const absl::StatusOr<std::string> text = ct::WriteScript(*plan, {&code, 1});
  if (!text.ok()) return;
  for (const Finding& finding :
       Check(ct::ParseScript(Input::FromView("s", *text)).value(), array)) {
    if (finding.severity == Finding::Severity::kError) std::abort();
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  const Array array = Array::Usual(static_cast<Device>(size % internal::kAllDevices.size()), 2);
  const ct::ControlCode code =
      ct::ReadControlCode(Input::FromView("a.asm", text)).value_or(ct::ControlCode{"a.asm", {1}});
  if (const auto settings = ReadXrtIni(Input::FromView("in", text), array); settings.ok()) {
    WriteAndCheck(array, settings->selections, code);
  } else if (!settings.status().message().starts_with("in:")) {
    std::abort();
  }
  if (const auto selection = ParseSelection(text, array.device); selection.ok()) {
    WriteAndCheck(array, {&*selection, 1}, code);
  }
  return 0;
}

}  // namespace pmukit::aie
