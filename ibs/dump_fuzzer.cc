#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "pmukit/ibs/dump.h"
#include "pmukit/ibs/summary.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  namespace ibs = pmukit::ibs;
  for (const bool dump : {false, true}) {
    absl::StatusOr<ibs::perfdata::Reader> reader = ibs::perfdata::Reader::Open(
        pmukit::Input::FromBytes("in", std::string(reinterpret_cast<const char*>(data), size)));
    if (!reader.ok()) return 0;
    ibs::Capture capture(*std::move(reader));
    if (dump) {
      const ibs::DumpOptions options = {.version = static_cast<ibs::PerfVersion>(size % 3)};
      Dump(capture, options, [](std::string_view) { return absl::OkStatus(); }).IgnoreError();
    } else {
      Summarize(capture).IgnoreError();
    }
    capture.warnings();
  }
  return 0;
}
