#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string>

#include "pmukit/aie/results/analysis.h"
#include "pmukit/aie/results/page.h"
#include "pmukit/aie/results/test_results.h"

namespace pmukit::aie {

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const ct::Script kScript = Must(ct::ParseScript(
      Input::FromBytes("s.ct", test::ScriptOf(test::PlanOf({"peak_read_bandwidth"}, 2)))));
  for (const ct::Script* script : {&kScript, static_cast<const ct::Script*>(nullptr)}) {
    results::Analysis analysis({.keep_intervals = true}, script);
    const absl::Status status = analysis.Add(
        Input::FromBytes("in", std::string(reinterpret_cast<const char*>(data), size)));
    if (!status.ok() && !status.message().starts_with("in:")) std::abort();
    HtmlPage(analysis, "", "");
  }
  return 0;
}

}  // namespace pmukit::aie
