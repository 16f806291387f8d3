#ifndef PMUKIT_TOOLS_IBS_CAPTURE_ARGUMENTS_H_
#define PMUKIT_TOOLS_IBS_CAPTURE_ARGUMENTS_H_

#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "pmukit/ibs/capture.h"
#include "pmukit/ibs/perfdata/reader.h"
#include "pmukit/tools/cli/command.h"

namespace pmukit::cli {

// FILE and --cpu, which every command that reads a capture takes.
class CaptureArguments {
 public:
  void Declare(Arguments& arguments);

  // Reading reports its progress to `console`.
  absl::StatusOr<ibs::Capture> Open(Console& console, ibs::perfdata::ReaderOptions options) const;

 private:
  std::string path_;
  std::optional<std::string> cpu_;
};

}  // namespace pmukit::cli

#endif  // PMUKIT_TOOLS_IBS_CAPTURE_ARGUMENTS_H_
