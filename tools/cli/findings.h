#ifndef PMUKIT_TOOLS_CLI_FINDINGS_H_
#define PMUKIT_TOOLS_CLI_FINDINGS_H_

#include <span>
#include <string_view>

#include "pmukit/common/document/document.h"
#include "pmukit/common/text/finding.h"
#include "pmukit/tools/cli/console.h"

namespace pmukit::cli {

// The result of a command that checks `subject`. An error makes the exit status 1.
internal::Document FindingsDocument(std::string_view subject, std::span<const Finding> findings,
                                    Console& console);

}  // namespace pmukit::cli

#endif  // PMUKIT_TOOLS_CLI_FINDINGS_H_
