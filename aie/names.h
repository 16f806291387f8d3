#ifndef PMUKIT_AIE_NAMES_H_
#define PMUKIT_AIE_NAMES_H_

#include <span>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "pmukit/aie/device.h"
#include "pmukit/aie/metric.h"

namespace pmukit::aie {

std::string_view NameOf(Module module);    // Such as "interface".
std::string_view NameOf(Signal signal);    // Such as "running".
std::string NameOf(const Metric& metric);  // Such as "interface.mm2s1.running".
std::string NameOf(Tile tile);             // Such as "column 2, row 0".

// Every signal, in order.
std::span<const Signal> AllSignals();

absl::StatusOr<Module> ParseModule(std::string_view name);
// The inverse of NameOf. The module may be left out if it is the usual one for the signal.
absl::StatusOr<Metric> ParseMetric(std::string_view name);

}  // namespace pmukit::aie

#endif  // PMUKIT_AIE_NAMES_H_
