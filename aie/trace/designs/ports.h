#ifndef PMUKIT_AIE_TRACE_DESIGNS_PORTS_H_
#define PMUKIT_AIE_TRACE_DESIGNS_PORTS_H_

#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "pmukit/aie/device.h"
#include "pmukit/aie/events.h"

// The ports of a tile's stream switch, which come in bundles such as "DMA" and "North".
namespace pmukit::aie::trace::internal {

using aie::internal::Port;

// The bundle of a port, and its channel there. The bundle is empty if the tile has no such port.
std::pair<std::string_view, int> BundleOf(Device device, Module module, Port port);

// The same as the switch itself has it. An interface's DMA lies beyond its South ports.
std::pair<std::string_view, int> SwitchBundleOf(Device device, Module module, Port port);

// Such as "S2MM 0", or "North 1 master".
std::string PortName(Device device, Module module, Port port);

// By a bundle as mlir-aie names it, in any letter case. Empty if the tile has no such port.
std::optional<Port> FindPort(Device device, Module module, std::string_view bundle, int channel,
                             bool master);

}  // namespace pmukit::aie::trace::internal

#endif  // PMUKIT_AIE_TRACE_DESIGNS_PORTS_H_
