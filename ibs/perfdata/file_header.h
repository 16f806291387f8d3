#ifndef PMUKIT_IBS_PERFDATA_FILE_HEADER_H_
#define PMUKIT_IBS_PERFDATA_FILE_HEADER_H_

#include <cstdint>

#include "absl/status/statusor.h"
#include "pmukit/common/io/raw_input.h"
#include "pmukit/ibs/perfdata/diagnostics.h"
#include "pmukit/ibs/perfdata/header_builder.h"

namespace pmukit::ibs::perfdata::internal {

// Where the records are.
struct DataSection {
  enum class Ending : uint8_t {
    kStated,  // The header gives the size, so the last record must end there.
    kCut,     // The header gives a size beyond the end of the file.
    kKilled,  // The header gives none, since perf did not finish.
    kOpen,    // Pipe mode has no size.
  };

  uint64_t start;
  uint64_t size;  // What there is of it. Not set for a stream.
  Ending ending;
  bool is_of_directory = false;  // More records lie in data.0, data.1 and so on beside it.
};

// Reads all but the records: the events and the features too, unless the capture is in pipe mode.
// A stream is left at its first record; if it is not in pipe mode, it is spooled first.
absl::StatusOr<DataSection> ReadFileHeader(pmukit::internal::RawInput& input,
                                           HeaderBuilder& builder, Diagnostics& diagnostics);

}  // namespace pmukit::ibs::perfdata::internal

#endif  // PMUKIT_IBS_PERFDATA_FILE_HEADER_H_
