#ifndef PMUKIT_EBB_RUNTIME_PROBE_H_
#define PMUKIT_EBB_RUNTIME_PROBE_H_

#include "absl/status/statusor.h"
#include "pmukit/ebb/cpu.h"

namespace pmukit::ebb {

// This machine's CPU, for finding events by name. It fails where Linux offers no event-based
// branches.
absl::StatusOr<Cpu> ThisCpu();

// Returns this machine's CPU if event-based branches really arrive, and otherwise why not. It takes
// some in a forked child, since an emulator may offer them and then fault.
absl::StatusOr<Cpu> Probe();

}  // namespace pmukit::ebb

#endif  // PMUKIT_EBB_RUNTIME_PROBE_H_
