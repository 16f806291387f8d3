#ifndef PMUKIT_IBS_EXPORT_EXPORT_H_
#define PMUKIT_IBS_EXPORT_EXPORT_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "pmukit/ibs/capture.h"
#include "pmukit/ibs/stream/selection.h"

// Each gives `write` its output in order, from one thread at a time, in pieces that are valid
// during the call.
namespace pmukit::ibs {

enum class RowFormat : uint8_t { kCsv, kJsonLines };

// One row for each sample, with the columns of docs/ibs-exports.md.
absl::Status ExportRows(Capture& capture, const Selection& selection, RowFormat format,
                        absl::FunctionRef<absl::Status(std::string_view)> write);

// Likewise, and at the end of each row the columns of docs/ibs-attribution.md, which say what data
// the sample touched. For variables and types it needs OpenFileSymbols.
absl::Status ExportRowsWithData(Capture& capture, const Selection& selection, RowFormat format,
                                absl::FunctionRef<absl::Status(std::string_view)> write);

struct ParquetOptions {
  // A column with one text in every row, such as the name of a service. The key has ASCII letters,
  // digits and _, and is no other column's name, but "host" replaces the capture's. An empty value
  // is null.
  struct Label {
    std::string key;
    std::string value;
  };

  bool data = false;  // Adds the columns that ExportRowsWithData does.
  bool call_chain = false;
  std::vector<Label> labels = {};
};

// One row for each sample, with the columns of docs/ibs-exports.md. Returns the number of rows.
// After a failure, what `write` was given is no Parquet file.
absl::StatusOr<uint64_t> ExportParquet(Capture& capture, const Selection& selection,
                                       const ParquetOptions& options,
                                       absl::FunctionRef<absl::Status(std::string_view)> write);

enum class StackFormat : uint8_t { kPprof, kFolded };
enum class StackWeight : uint8_t { kSamples, kMissLatency };

// Stacks, added up and weighed by period. They are those of one event, the first that has the
// weight; the capture's warnings name any others. A pprof profile holds both weights, and shows
// `weight` by default.
absl::Status ExportStacks(Capture& capture, const Selection& selection, StackFormat format,
                          StackWeight weight,
                          absl::FunctionRef<absl::Status(std::string_view)> write);

}  // namespace pmukit::ibs

#endif  // PMUKIT_IBS_EXPORT_EXPORT_H_
