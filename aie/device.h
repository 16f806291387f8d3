#ifndef PMUKIT_AIE_DEVICE_H_
#define PMUKIT_AIE_DEVICE_H_

#include <array>
#include <cstddef>
#include <cstdint>

namespace pmukit::aie {

// A later release may renumber these, so store their names.
enum class Device : uint8_t { kAie1, kAie2, kAie2p, kAie2ps };

// A core tile has a core module and a memory module; the other tiles have one module each.
enum class Module : uint8_t { kInterface, kMemoryTile, kCore, kMemory };

// MM2S reads memory and feeds a stream; S2MM writes memory. So at the interface, MM2S is a DDR
// read.
enum class Direction : uint8_t { kMm2s, kS2mm };

namespace internal {

inline constexpr int kSlotCount = 8;
inline constexpr int kMostCounters = 6;

// One module of one device. Registers are offsets within the tile, and 0 means that there is none.
struct ModuleFacts {
  int counters = 0;
  std::array<uint32_t, 3> control = {};  // For counters 0-1, 2-3 and 4-5.
  uint32_t counter0 = 0;
  uint32_t port_select = 0;
  bool narrow_events = true;  // Event numbers have 7 bits, not 8.

  int channels = 0;
  // The stream switch ports of channels 0 and 1, by direction. Further ones keep that step.
  std::array<std::array<uint8_t, 2>, 2> ports = {};

  // Event numbers.
  uint8_t slot0_idle = 0;  // Each slot has four: idle, running, stalled and tlast.
  uint8_t dma_group = 0;   // The DMA events follow it.
  uint8_t combo0 = 0;
  uint8_t broadcast0 = 0;
};

struct DeviceFacts {
  int first_core_row;
  int core_rows;
  int stream_bytes;                    // For each cycle that a port is running.
  std::array<ModuleFacts, 4> modules;  // By Module.
};

// clang-format off
inline constexpr ModuleFacts kAie2Interface =
    {2, {0x31000}, 0x31020, 0x3ff00, true, 2, {{{5, 9}, {4, 5}}}, 77, 13, 0, 110};
inline constexpr ModuleFacts kAie2MemoryTile =
    {4, {0x91000, 0x91004}, 0x91020, 0xb0f00, false, 6, {{{0, 1}, {0, 1}}}, 79, 20, 9, 142};
inline constexpr ModuleFacts kAie2Core =
    {4, {0x31500, 0x31504}, 0x31520, 0x3ff00, true, 2, {{{1, 2}, {1, 2}}}, 74, 0, 9, 107};
inline constexpr ModuleFacts kAie2Memory =
    {2, {0x11000}, 0x11020, 0, true, 2, {}, 0, 18, 7, 107};

inline constexpr DeviceFacts kDevices[] = {
    {1, 8, 4, {{
        {2, {0x31000}, 0x31020, 0x3ff00, true, 2, {{{6, 10}, {5, 6}}}, 74, 11, 0, 107},
        {},
        {4, {0x31000, 0x31004}, 0x31020, 0x3ff00, true, 2, {{{2, 3}, {2, 3}}}, 74, 0, 9, 107},
        {2, {0x11000}, 0x11020, 0, true, 2, {}, 0, 20, 7, 107}}}},
    {3, 8, 4, {kAie2Interface, kAie2MemoryTile, kAie2Core, kAie2Memory}},
    {2, 4, 4, {kAie2Interface, kAie2MemoryTile, kAie2Core, kAie2Memory}},
    {3, 4, 8, {{
        {6, {0x31000, 0x3100c, 0x31014}, 0x31020, 0x3ff00, false, 2, {{{5, 9}, {3, 5}}}, 133, 13, 0, 166},
        {6, {0x91000, 0x91004, 0x9100c}, 0x91020, 0xb0f00, false, 6, {{{0, 1}, {0, 1}}}, 79, 20, 9, 142},
        {4, {0x37500, 0x37504}, 0x37520, 0x3ff00, true, 2, {{{1, 2}, {1, 2}}}, 74, 0, 9, 107},
        {4, {0x11000, 0x1100c}, 0x11020, 0, true, 2, {}, 0, 18, 7, 107}}}},
};
// clang-format on

constexpr const DeviceFacts& FactsOf(Device device) {
  return kDevices[static_cast<size_t>(device)];
}
constexpr const ModuleFacts& FactsOf(Device device, Module module) {
  return FactsOf(device).modules[static_cast<size_t>(module)];
}

inline constexpr uint32_t kChannelSelect = 0xa06a0;  // Of a memory tile.
inline constexpr uint32_t kPcEvent2 = 0x38028;       // Of an AIE2PS core.

// The event registers of a module, which follow the same pattern in each.
struct EventRegisters {
  constexpr explicit EventRegisters(Module module)
      : base(module == Module::kMemory       ? 0x14000
             : module == Module::kMemoryTile ? 0x94000
                                             : 0x34000) {}

  enum class Side : uint8_t { kSouth, kWest, kNorth, kEast };
  constexpr uint32_t broadcast(int line) const { return base + 0x10 + (4 * line); }
  constexpr uint32_t block(Side side) const {
    return base + 0x50 + (0x10 * static_cast<int>(side));
  }
  constexpr uint32_t unblock(Side side) const { return block(side) + 4; }
  constexpr uint32_t combo_inputs() const { return base + 0x400; }
  constexpr uint32_t combo_control() const { return base + 0x404; }
  constexpr uint32_t group(int number) const { return base + 0x500 + (4 * number); }

  uint32_t base;
};

}  // namespace internal

struct Tile {
  int column = 0;  // Within the partition.
  int row = 0;     // Row 0 is the interface.

  friend constexpr auto operator<=>(const Tile&, const Tile&) = default;
};

// A partition. Memory tiles fill the rows between the interface and the first core.
struct Array {
  static constexpr Array Usual(Device device, int columns = 1) {
    const internal::DeviceFacts& facts = internal::FactsOf(device);
    return {device, columns, facts.first_core_row + facts.core_rows, facts.first_core_row};
  }

  Device device = Device::kAie2ps;
  int columns = 1;
  int rows = 7;
  int first_core_row = 3;
};

}  // namespace pmukit::aie

#endif  // PMUKIT_AIE_DEVICE_H_
