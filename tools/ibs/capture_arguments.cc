#include "pmukit/tools/ibs/capture_arguments.h"

#include <functional>
#include <utility>

#include "pmukit/common/base/status_macros.h"
#include "pmukit/ibs/family.h"

namespace pmukit::cli {

void CaptureArguments::Declare(Arguments& arguments) {
  arguments.AddInput({"FILE", "A perf.data file, or - for standard input"}, path_);
  arguments.Add(
      {"--cpu", "Read the samples as this generation's, such as zen3 (see 'reg list')", "NAME"},
      cpu_);
}

absl::StatusOr<ibs::Capture> CaptureArguments::Open(Console& console,
                                                    ibs::perfdata::ReaderOptions options) const {
  std::optional<ibs::Generation> generation;
  if (cpu_) {
    PMUKIT_ASSIGN_OR_RETURN(generation, ibs::ParseGeneration(*cpu_));
  }
  options.progress = std::bind_front(&Console::Progress, &console);
  PMUKIT_ASSIGN_OR_RETURN(ibs::perfdata::Reader reader,
                          ibs::perfdata::Reader::Open(path_, std::move(options)));
  return ibs::Capture(std::move(reader), generation);
}

}  // namespace pmukit::cli
