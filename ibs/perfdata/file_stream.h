#ifndef PMUKIT_IBS_PERFDATA_FILE_STREAM_H_
#define PMUKIT_IBS_PERFDATA_FILE_STREAM_H_

#include <memory>

#include "absl/status/statusor.h"
#include "pmukit/common/io/input.h"
#include "pmukit/ibs/perfdata/reader.h"
#include "pmukit/ibs/perfdata/record_stream.h"

// The records of one file or pipe.
namespace pmukit::ibs::perfdata::internal {

struct OpenedFile {
  std::unique_ptr<RecordStream> stream;
  bool is_of_directory;  // Then it has the header, and few of the records.
};
absl::StatusOr<OpenedFile> OpenFile(Input input, ReaderOptions options);

// A file of a directory capture that has only records. Both files must have contents().
absl::StatusOr<std::unique_ptr<RecordStream>> OpenPart(Input input, Input& header_file,
                                                       ReaderOptions options);

}  // namespace pmukit::ibs::perfdata::internal

#endif  // PMUKIT_IBS_PERFDATA_FILE_STREAM_H_
