#ifndef PMUKIT_CELL_TRACE_FILE_H_
#define PMUKIT_CELL_TRACE_FILE_H_

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "pmukit/cell/spu_trace.h"
#include "pmukit/common/io/input.h"

namespace pmukit::cell {

// kAuto tells text from big-endian binary. kLittleEndian has each half of a record reversed.
enum class TraceEncoding : uint8_t { kAuto, kHex, kBigEndian, kLittleEndian };

// Gives `use` the records of a file of up to 32 GiB, in batches that live until it returns. The
// result is the warnings.
absl::StatusOr<std::vector<std::string>> ReadTrace(
    Input input, TraceEncoding encoding, absl::FunctionRef<void(std::span<const TraceRecord>)> use);

}  // namespace pmukit::cell

#endif  // PMUKIT_CELL_TRACE_FILE_H_
