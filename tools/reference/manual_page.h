#ifndef PMUKIT_TOOLS_REFERENCE_MANUAL_PAGE_H_
#define PMUKIT_TOOLS_REFERENCE_MANUAL_PAGE_H_

#include <string>

#include "pmukit/tools/cli/description.h"

namespace pmukit::cli {

// In the markup of man(7): the page of `program` itself, or of one of its families.
std::string ManualPageOf(const Description& program);
std::string ManualPageOf(const Description& program, const Description& family);

}  // namespace pmukit::cli

#endif  // PMUKIT_TOOLS_REFERENCE_MANUAL_PAGE_H_
