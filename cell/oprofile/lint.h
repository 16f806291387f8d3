#ifndef PMUKIT_CELL_OPROFILE_LINT_H_
#define PMUKIT_CELL_OPROFILE_LINT_H_

#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "pmukit/cell/oprofile/catalog.h"

namespace pmukit::cell::oprofile {

// Everything that is wrong or doubtful in a folder, by file and line. Errors are what Load refuses.
absl::StatusOr<std::vector<Finding>> Lint(std::string_view folder);

namespace internal {

std::vector<Finding> FindingsOf(const Catalog& catalog);

}  // namespace internal
}  // namespace pmukit::cell::oprofile

#endif  // PMUKIT_CELL_OPROFILE_LINT_H_
