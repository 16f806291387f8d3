#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string>

#include "pmukit/aie/ct/check.h"
#include "pmukit/aie/ct/device_choice.h"
#include "pmukit/aie/ct/explain.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  namespace aie = pmukit::aie;
  const absl::StatusOr<aie::ct::Script> script = aie::ct::ParseScript(
      pmukit::Input::FromBytes("in", std::string(reinterpret_cast<const char*>(data), size)));
  if (!script.ok()) {
    if (!script.status().message().starts_with("in:")) std::abort();
    return 0;
  }
  aie::ct::internal::ChooseDevice(*script, {});
  for (const aie::Device device : {aie::Device::kAie1, aie::Device::kAie2ps, aie::Device::kAie4}) {
    Check(*script, aie::Array::Usual(device));
    FollowReads(*script, aie::Array::Usual(device),
                [](const aie::ct::Read& read, const aie::Setup& setup) {
                  if (read.counter) setup.Explain(*read.counter);
                });
  }
  return 0;
}
