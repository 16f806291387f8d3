#ifndef PMUKIT_AIE_RESULTS_TEST_RESULTS_H_
#define PMUKIT_AIE_RESULTS_TEST_RESULTS_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>

#include "absl/strings/str_cat.h"
#include "pmukit/aie/ct/writer.h"
#include "pmukit/aie/selection.h"
#include "pmukit/common/base/test_status.h"

// Scripts and synthetic results for tests and benchmarks.
namespace pmukit::aie::test {

inline Plan PlanOf(const std::vector<std::string>& texts, int columns = 1,
                   Device device = Device::kAie2ps) {
  std::vector<Selection> selections;
  selections.reserve(texts.size());
  for (const std::string& text : texts) selections.push_back(Must(ParseSelection(text, device)));
  return Must(MakePlan(Array::Usual(device, columns), selections));
}

// It probes lines 8 and 22 of one file.
inline std::string ScriptOf(const Plan& plan) {
  const ct::ControlCode code = {"aie_runtime_control0.asm", {8, 22}};
  return Must(ct::WriteScript(plan, {&code, 1}));
}

// A JSON result of such a script. `value(probe, read)` is cut to 32 bits; read -1 is the timestamp.
inline std::string JsonOf(int probes, int reads,
                          const std::function<uint64_t(int probe, int read)>& value) {
  std::string json = "{\n    \"begin\": {\n        \"ts_start\": 0\n    }";
  for (int probe = 0; probe < probes; ++probe) {
    absl::StrAppend(&json, ",\n    \"jprobe:aie_runtime_control0.asm:uc0:line", probe,
                    "\": {\n        \"ts_0\": ", static_cast<uint32_t>(value(probe, -1)));
    for (int read = 0; read < reads; ++read) {
      absl::StrAppend(&json, ",\n        \"_", read,
                      "\": ", static_cast<uint32_t>(value(probe, read)));
    }
    json += "\n    }";
  }
  return json + "\n}\n";
}

}  // namespace pmukit::aie::test

#endif  // PMUKIT_AIE_RESULTS_TEST_RESULTS_H_
