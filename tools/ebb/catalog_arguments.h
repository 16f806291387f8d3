#ifndef PMUKIT_TOOLS_EBB_CATALOG_ARGUMENTS_H_
#define PMUKIT_TOOLS_EBB_CATALOG_ARGUMENTS_H_

#include <optional>
#include <string>

#include "absl/strings/str_cat.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/ebb/catalog.h"
#include "pmukit/ebb/family.h"
#include "pmukit/ebb/perf_catalog.h"
#include "pmukit/tools/cli/command.h"

namespace pmukit::cli {

inline constexpr char kCpuHelp[] = "power8, power9 or power10";

// --cpu and --catalog.
class CatalogArguments {
 public:
  // A code of another CPU is usually accepted and counts something else, so plans have no default.
  void Declare(Arguments& arguments, std::optional<ebb::Cpu> usual) {
    usual_ = usual;
    arguments.Add({"--cpu",
                   absl::StrCat(kCpuHelp, " (default: the name of the catalogue's folder",
                                usual ? absl::StrCat(", or ", NameOf(*usual)) : "", ")"),
                   "NAME"},
                  cpu_);
    arguments.AddInput({"--catalog", "A folder of perf's JSON event lists", "DIR"}, folder_);
  }

  absl::StatusOr<ebb::Cpu> Cpu() const {
    if (cpu_) return ebb::ParseCpu(*cpu_);
    if (const auto named = ebb::internal::CpuOfFolder(folder_.value_or(""))) return *named;
    if (usual_) return *usual_;
    return WrongUsage(absl::StrCat("--cpu is required: ", kCpuHelp));
  }

  absl::StatusOr<ebb::Catalog> Catalog(ebb::Cpu cpu, const Console& console) const {
    if (!folder_) return ebb::Catalog(cpu);
    if (const auto paths = ebb::internal::PerfCatalogFiles(cpu, *folder_); paths.ok()) {
      PMUKIT_RETURN_IF_ERROR(console.RefuseToReplace(*paths));
    }
    return LoadPerfCatalog(cpu, *folder_);
  }

 private:
  std::optional<ebb::Cpu> usual_;
  std::optional<std::string> cpu_;
  std::optional<std::string> folder_;
};

}  // namespace pmukit::cli

#endif  // PMUKIT_TOOLS_EBB_CATALOG_ARGUMENTS_H_
