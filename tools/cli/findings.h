#ifndef PMUKIT_TOOLS_CLI_FINDINGS_H_
#define PMUKIT_TOOLS_CLI_FINDINGS_H_

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "pmukit/common/table/report.h"
#include "pmukit/tools/cli/console.h"

namespace pmukit::cli {

struct Finding {
  std::string file;
  size_t line;
  size_t severity;  // 0 is an error, 1 a warning and 2 a note.
  std::string message;
};

// The result of a command that checks `subject`. An error makes the exit status 1.
internal::Report FindingsReport(std::string_view subject, std::span<const Finding> findings,
                                Console& console);

}  // namespace pmukit::cli

#endif  // PMUKIT_TOOLS_CLI_FINDINGS_H_
