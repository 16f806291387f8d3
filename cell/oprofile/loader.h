#ifndef PMUKIT_CELL_OPROFILE_LOADER_H_
#define PMUKIT_CELL_OPROFILE_LOADER_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "pmukit/cell/oprofile/catalog.h"
#include "pmukit/common/io/input.h"

namespace pmukit::cell::oprofile::internal {

// Opens a file of the included "arch/cpu", or of the catalogue's own folder if that is empty. Files
// of one name are taken to be the same.
using Opener =
    absl::FunctionRef<absl::StatusOr<Input>(std::string_view cpu, std::string_view file)>;

// These go on after a faulty line, which becomes a finding. They fail if a file of the folder
// cannot be read, or if a limit is passed.
absl::StatusOr<Catalog> LoadWithErrors(Opener open);
// The path of each file that is opened is added to `paths_read`, unless that is null.
absl::StatusOr<Catalog> LoadWithErrors(std::string_view folder,
                                       std::vector<std::string>* paths_read = nullptr);

// The first error among the findings, if there is one.
absl::Status FirstError(const Catalog& catalog);

}  // namespace pmukit::cell::oprofile::internal

#endif  // PMUKIT_CELL_OPROFILE_LOADER_H_
