#ifndef PMUKIT_EBB_PERF_CATALOG_H_
#define PMUKIT_EBB_PERF_CATALOG_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "pmukit/common/io/input.h"
#include "pmukit/ebb/catalog.h"
#include "pmukit/ebb/cpu.h"

namespace pmukit::ebb {

// Loads perf's JSON event lists (tools/perf/pmu-events/arch/powerpc in Linux). `folder` is that of
// the CPU, or the one above it. A folder named after another CPU is refused: its codes would be
// accepted, and count something else.
absl::StatusOr<Catalog> LoadPerfCatalog(Cpu cpu, const std::string& folder);

namespace internal {

std::optional<Cpu> CpuOfFolder(const std::string& folder);

// The files that LoadPerfCatalog reads.
absl::StatusOr<std::vector<std::string>> PerfCatalogFiles(Cpu cpu, const std::string& folder);

// One file, of up to 16 MiB. Metrics are left out.
absl::StatusOr<std::vector<NamedEvent>> ReadPerfEvents(Input input);

}  // namespace internal
}  // namespace pmukit::ebb

#endif  // PMUKIT_EBB_PERF_CATALOG_H_
