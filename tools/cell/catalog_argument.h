#ifndef PMUKIT_TOOLS_CELL_CATALOG_ARGUMENT_H_
#define PMUKIT_TOOLS_CELL_CATALOG_ARGUMENT_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "pmukit/cell/event_names.h"
#include "pmukit/cell/oprofile/catalog.h"
#include "pmukit/cell/oprofile/loader.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/tools/cli/command.h"

namespace pmukit::cli {

// Its includes lie outside the folder, and no output may replace them either.
inline absl::StatusOr<cell::oprofile::Catalog> LoadCatalogWithErrors(const std::string& folder,
                                                                     const Console& console) {
  std::vector<std::string> paths_read;
  absl::StatusOr<cell::oprofile::Catalog> catalog =
      cell::oprofile::internal::LoadWithErrors(folder, &paths_read);
  PMUKIT_RETURN_IF_ERROR(console.RefuseToReplace(paths_read));
  return catalog;
}

class CatalogArgument {
 public:
  void Declare(Arguments& arguments) {
    arguments.AddInput(
        {"--catalog", "One CPU's folder of OProfile files (default: the built-in signals)", "DIR"},
        folder_);
  }

  // The result lives as long as this does.
  absl::StatusOr<cell::EventNames> Load(Console& console) {
    if (!folder_) return cell::EventNames();
    PMUKIT_ASSIGN_OR_RETURN(catalog_, LoadCatalogWithErrors(*folder_, console));
    PMUKIT_RETURN_IF_ERROR(cell::oprofile::internal::FirstError(catalog_));
    for (const Finding& finding : catalog_.findings) {
      console.Warn({absl::StrCat(finding.file, ":", finding.line, ": ", finding.message)});
    }
    return cell::EventNames(catalog_);
  }

  // Null if none was given.
  const cell::oprofile::Catalog* catalog() const { return folder_ ? &catalog_ : nullptr; }

 private:
  std::optional<std::string> folder_;
  cell::oprofile::Catalog catalog_;
};

}  // namespace pmukit::cli

#endif  // PMUKIT_TOOLS_CELL_CATALOG_ARGUMENT_H_
