#ifndef PMUKIT_COMMON_IO_OUTPUT_H_
#define PMUKIT_COMMON_IO_OUTPUT_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "pmukit/common/io/descriptor.h"

namespace pmukit::internal {

// The absolute path at which a chain of symbolic links ends, whether or not a file is there. A link
// that stands for one of this process's descriptors, such as /dev/fd/3, is an end.
std::string EndOfLinks(const std::string& path);

// Where a result goes. A regular file is replaced by Commit, under all its names, and is untouched
// until then. Anything else, such as standard output ("-"), /dev/fd/3 or a device, is written at
// once. Nothing is buffered.
class Output {
 public:
  static absl::StatusOr<std::unique_ptr<Output>> Open(std::string_view path);
  ~Output();

  // Fails with kCancelled on a closed pipe, if SIGPIPE is ignored.
  absl::Status Write(std::string_view bytes) const { return file_.WriteAll(bytes, name_); }
  absl::Status Commit();

  bool IsTerminal() const;
  const std::string& name() const { return name_; }

  // Whether the path that was opened led to a regular file, and whether `path` leads to the same.
  bool overwrites_a_file() const { return old_file_.has_value(); }
  bool Overwrites(const std::string& path) const;

  // The name of the file that takes the text until Commit, or "". A signal handler may delete it.
  // Where the file system allows, the file gets this name only in Commit.
  const std::string& draft_path() const { return draft_; }

 private:
  Output() = default;
  void CreateDraft(const std::string& target);
  bool RenameDraft();
  absl::Status CopyDraft() const;

  std::string name_;
  Descriptor file_;
  std::optional<std::pair<uint64_t, uint64_t>> old_file_;  // Its device and inode.
  std::string draft_;
  bool draft_is_nameless_ = false;
  std::string target_;
};

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_IO_OUTPUT_H_
