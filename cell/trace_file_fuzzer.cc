#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string>

#include "pmukit/cell/trace_file.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  namespace cell = pmukit::cell;
  size_t records = 0;
  const auto warnings = cell::ReadTrace(
      pmukit::Input::FromBytes("in", std::string(reinterpret_cast<const char*>(data), size)),
      cell::TraceEncoding::kAuto,
      [&](std::span<const cell::TraceRecord> batch) { records += batch.size(); });
  if (warnings.ok() ? records > size : !warnings.status().message().starts_with("in:")) {
    std::abort();
  }
  return 0;
}
