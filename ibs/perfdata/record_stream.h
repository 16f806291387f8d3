#ifndef PMUKIT_IBS_PERFDATA_RECORD_STREAM_H_
#define PMUKIT_IBS_PERFDATA_RECORD_STREAM_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "pmukit/ibs/perfdata/gaps.h"
#include "pmukit/ibs/perfdata/header.h"
#include "pmukit/ibs/perfdata/record.h"

namespace pmukit::ibs::perfdata::internal {

// What a Reader reads: one file or pipe, or the files of a directory. Its methods are the Reader's.
class RecordStream {
 public:
  virtual ~RecordStream() = default;

  virtual const std::string& name() const = 0;
  virtual const Header& header() const = 0;
  virtual absl::StatusOr<bool> Read(Batch& batch, size_t limit) = 0;
  virtual Gaps gaps() const = 0;
  virtual std::vector<std::string> warnings() const = 0;
};

}  // namespace pmukit::ibs::perfdata::internal

#endif  // PMUKIT_IBS_PERFDATA_RECORD_STREAM_H_
