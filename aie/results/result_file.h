#ifndef PMUKIT_AIE_RESULTS_RESULT_FILE_H_
#define PMUKIT_AIE_RESULTS_RESULT_FILE_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "pmukit/aie/results/layout.h"
#include "pmukit/aie/results/run.h"
#include "pmukit/common/io/text_file.h"

namespace pmukit::aie::results::internal {

// Takes a Python result's metadata, and the array that it records, before its run.
using UseOrigin = absl::FunctionRef<absl::Status(const ct::Metadata&, std::optional<Array>)>;

// Gives `use` each run of a Python, JSON or coalesced JSON result. `layout` may be null for the
// Python form, whose own metadata wins anyway. That form is read as text, and never run.
absl::Status ReadResult(const pmukit::internal::TextFile& file, const Layout* layout,
                        UseOrigin use_origin, absl::FunctionRef<absl::Status(Run&)> use,
                        std::vector<std::string>& warnings);

}  // namespace pmukit::aie::results::internal

#endif  // PMUKIT_AIE_RESULTS_RESULT_FILE_H_
