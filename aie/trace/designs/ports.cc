#include "pmukit/aie/trace/designs/ports.h"

#include <span>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "pmukit/common/registers/generation_set.h"

namespace pmukit::aie::trace::internal {
namespace {

using aie::internal::FactsOf;
using aie::internal::PortOf;

struct Bundle {
  std::string_view name;
  int masters;
  int slaves;
  GenerationSet devices = GenerationSet::All();
};

constexpr GenerationSet kAie1 = GenerationSet::Of(Device::kAie1);
constexpr GenerationSet kLater = GenerationSet::Of(Device::kAie2, Device::kAie2p, Device::kAie2ps);
constexpr GenerationSet kAie2ps = GenerationSet::Of(Device::kAie2ps);

// Masters and slaves are each numbered through the bundles, in this order.
constexpr Bundle kOfCore[] = {
    {.name = "Core", .masters = 2, .slaves = 2, .devices = kAie1},
    {.name = "Core", .masters = 1, .slaves = 1, .devices = kLater},
    {.name = "DMA", .masters = 2, .slaves = 2},
    {.name = "TileControl", .masters = 1, .slaves = 1},
    {.name = "FIFO", .masters = 2, .slaves = 2, .devices = kAie1},
    {.name = "FIFO", .masters = 1, .slaves = 1, .devices = kLater},
    {.name = "South", .masters = 4, .slaves = 6},
    {.name = "West", .masters = 4, .slaves = 4},
    {.name = "North", .masters = 6, .slaves = 4},
    {.name = "East", .masters = 4, .slaves = 4},
    {.name = "Trace", .masters = 0, .slaves = 2},
};
constexpr Bundle kOfInterface[] = {
    {.name = "TileControl", .masters = 1, .slaves = 1},
    {.name = "FIFO", .masters = 2, .slaves = 2, .devices = kAie1},
    {.name = "FIFO", .masters = 1, .slaves = 1, .devices = kLater},
    {.name = "South", .masters = 6, .slaves = 8},
    {.name = "West", .masters = 4, .slaves = 4},
    {.name = "North", .masters = 6, .slaves = 4},
    {.name = "East", .masters = 4, .slaves = 4},
    {.name = "Trace", .masters = 0, .slaves = 1},
};
constexpr Bundle kOfMemoryTile[] = {
    {.name = "DMA", .masters = 6, .slaves = 6},
    {.name = "TileControl", .masters = 1, .slaves = 1},
    {.name = "South", .masters = 4, .slaves = 6, .devices = kLater - kAie2ps},
    {.name = "North", .masters = 6, .slaves = 4, .devices = kLater - kAie2ps},
    {.name = "South", .masters = 4, .slaves = 4, .devices = kAie2ps},
    {.name = "North", .masters = 6, .slaves = 6, .devices = kAie2ps},
    {.name = "Trace", .masters = 0, .slaves = 1},
};

// By Module.
constexpr std::span<const Bundle> kBundles[] = {kOfInterface, kOfMemoryTile, kOfCore, {}};

int CountOf(const Bundle& bundle, Device device, bool master) {
  return !bundle.devices.contains(device) ? 0 : master ? bundle.masters : bundle.slaves;
}

constexpr Direction DirectionOf(bool master) {
  return master ? Direction::kS2mm : Direction::kMm2s;
}

}  // namespace

std::pair<std::string_view, int> BundleOf(Device device, Module module, Port port) {
  const aie::internal::ModuleFacts& facts = FactsOf(device, module);
  for (int channel = 0; channel < facts.channels; ++channel) {
    if (PortOf(facts, DirectionOf(port.master), channel) == port) return {"DMA", channel};
  }
  return SwitchBundleOf(device, module, port);
}

std::pair<std::string_view, int> SwitchBundleOf(Device device, Module module, Port port) {
  int channel = port.index;
  for (const Bundle& bundle : kBundles[static_cast<size_t>(module)]) {
    const int count = CountOf(bundle, device, port.master);
    if (channel < count) return {bundle.name, channel};
    channel -= count;
  }
  return {"", port.index};
}

std::string PortName(Device device, Module module, Port port) {
  const auto [bundle, channel] = BundleOf(device, module, port);
  if (bundle == "DMA") return absl::StrCat(port.master ? "S2MM " : "MM2S ", channel);
  return absl::StrCat(bundle.empty() ? "port" : bundle, " ", channel,
                      port.master ? " master" : " slave");
}

std::optional<Port> FindPort(Device device, Module module, std::string_view bundle, int channel,
                             bool master) {
  const aie::internal::ModuleFacts& facts = FactsOf(device, module);
  if (facts.port_select == 0 || channel < 0) return std::nullopt;
  if (absl::EqualsIgnoreCase(bundle, "DMA") && channel < facts.channels) {
    return PortOf(facts, DirectionOf(master), channel);
  }
  int first = 0;
  for (const Bundle& known : kBundles[static_cast<size_t>(module)]) {
    const int count = CountOf(known, device, master);
    if (absl::EqualsIgnoreCase(bundle, known.name) && channel < count) {
      return Port{static_cast<uint8_t>(first + channel), master};
    }
    first += count;
  }
  return std::nullopt;
}

}  // namespace pmukit::aie::trace::internal
