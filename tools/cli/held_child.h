#ifndef PMUKIT_TOOLS_CLI_HELD_CHILD_H_
#define PMUKIT_TOOLS_CLI_HELD_CHILD_H_

#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "pmukit/common/io/descriptor.h"

namespace pmukit::cli {

// A child process that runs beside this one, and whose input is a pipe from it. It is waited for
// when this goes, once that pipe has been closed.
class HeldChild {
 public:
  struct Ended {
    int status;  // Its exit status, or 128 plus the signal that ended it.
    double cpu_seconds;
  };

  // The first word is the program's path. It has `out` and `err` as those streams, and any `third`
  // as descriptor 3.
  static absl::StatusOr<HeldChild> Start(std::vector<std::string> words,
                                         const internal::Descriptor& out,
                                         const internal::Descriptor& err,
                                         const internal::Descriptor* third = nullptr);

  HeldChild(HeldChild&& other) noexcept
      : pid_(std::exchange(other.pid_, 0)), input_(std::move(other.input_)) {}
  ~HeldChild() {
    if (pid_ != 0) Wait();
  }

  int pid() const { return pid_; }
  absl::Status SendLine() const { return input_.WriteAll("\n", "a pipe"); }

  // It ends the child's input first. Call it once.
  Ended Wait();

 private:
  HeldChild(int pid, internal::Descriptor input) : pid_(pid), input_(std::move(input)) {}

  int pid_;
  internal::Descriptor input_;
};

// The end to read from, and the end to write to. No child inherits them unasked.
absl::StatusOr<std::pair<internal::Descriptor, internal::Descriptor>> OpenPipe();

}  // namespace pmukit::cli

#endif  // PMUKIT_TOOLS_CLI_HELD_CHILD_H_
