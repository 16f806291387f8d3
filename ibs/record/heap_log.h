#ifndef PMUKIT_IBS_RECORD_HEAP_LOG_H_
#define PMUKIT_IBS_RECORD_HEAP_LOG_H_

#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "pmukit/common/io/descriptor.h"
#include "pmukit/ibs/record/recording.h"

namespace pmukit::ibs::internal {

// The log of allocations that a recording writes beside its capture. It must live until perf ends.
class HeapLog {
 public:
  // Finds the library, beside the command at `own_path` or in its package.
  static absl::StatusOr<HeapLog> For(const Recording& recording, const std::string& own_path);

  const std::string& path() const { return path_; }
  // The recording, on the log's clock, and with a command that loads the library. `preloaded` is
  // what $LD_PRELOAD holds.
  Recording AddTo(Recording recording, std::string_view preloaded) const;
  // Whether that command works only while this process lives.
  bool needs_this_process() const { return held_library_.is_open(); }

  absl::Status Create();
  // A process that outlives the recording then adds no more. Returns whether any has logged.
  bool Close() const;

 private:
  std::string path_;
  std::string library_;
  pmukit::internal::Descriptor held_library_;
  pmukit::internal::Descriptor file_;
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_RECORD_HEAP_LOG_H_
