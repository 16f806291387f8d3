#ifndef PMUKIT_COMMON_IO_OUTPUT_H_
#define PMUKIT_COMMON_IO_OUTPUT_H_

#include <memory>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "pmukit/common/io/descriptor.h"

namespace pmukit::internal {

// Where a result goes. A regular file is replaced by Commit, and is untouched until then; anything
// else, such as standard output ("-") or a device, is written at once. Nothing is buffered.
class Output {
 public:
  static absl::StatusOr<std::unique_ptr<Output>> Open(std::string_view path);
  ~Output();

  // Fails with kCancelled on a closed pipe, if SIGPIPE is ignored.
  absl::Status Write(std::string_view bytes) const { return file_.WriteAll(bytes, name_); }
  absl::Status Commit();

  bool IsTerminal() const;

  // The file that takes the text until Commit, or "". A signal handler may delete it.
  const std::string& draft_path() const { return draft_; }

 private:
  Output() = default;
  absl::Status CreateDraft(const std::string& path);

  std::string name_;
  Descriptor file_;
  std::string draft_;
  std::string target_;
};

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_IO_OUTPUT_H_
