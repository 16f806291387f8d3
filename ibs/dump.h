#ifndef PMUKIT_IBS_DUMP_H_
#define PMUKIT_IBS_DUMP_H_

#include <cstddef>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "pmukit/ibs/capture.h"
#include "pmukit/ibs/perf_version.h"

namespace pmukit::ibs {

struct DumpOptions {
  PerfVersion version = PerfVersion::kLinux6Dot12;
  size_t jobs = 1;  // Threads.
};

// Gives `write` the text that `perf report -D` prints for each sample: its IBS lines and its
// PERF_RECORD_SAMPLE line. `write` is called in order, by one thread at a time, with text that is
// valid during the call. A capture without raw IBS samples is an error.
absl::Status Dump(Capture& capture, const DumpOptions& options,
                  absl::FunctionRef<absl::Status(std::string_view)> write);

}  // namespace pmukit::ibs

#endif  // PMUKIT_IBS_DUMP_H_
