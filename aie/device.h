#ifndef PMUKIT_AIE_DEVICE_H_
#define PMUKIT_AIE_DEVICE_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace pmukit::aie {

// A generation. A later release may renumber these, so store their names.
enum class Device : uint8_t { kAie1, kAie2, kAie2p, kAie2ps, kAie4 };

// A core tile has a core module and a memory module; the other tiles have one module each. On
// AIE4 the core module does the work of both.
enum class Module : uint8_t { kInterface, kMemoryTile, kCore, kMemory };

// MM2S reads memory and feeds a stream; S2MM writes memory. So at the interface, MM2S is a DDR
// read.
enum class Direction : uint8_t { kMm2s, kS2mm };

namespace internal {

inline constexpr int kSlotCount = 8;  // At most.
inline constexpr int kMostCounters = 12;

// Where a module's DMA events lie. They come in kinds: start task, finished BD, and so on.
struct DmaEvents {
  uint8_t first = 0;  // The start of a task on S2MM 0, or 0 if the module has none.
  uint8_t kind_step = 4;
  uint8_t mm2s_offset = 2;
  std::array<uint8_t, 2> channel_steps = {1, 1};  // By direction.
};

// One module of one device. Registers are offsets within the tile. A register or an event that is 0
// does not exist, or is not public.
struct ModuleFacts {
  constexpr int ChannelsOf(Direction direction) const {
    return direction == Direction::kMm2s ? mm2s_channels : channels;
  }

  int counters = 0;
  std::array<uint32_t, kMostCounters / 2> control = {};  // Each for two counters.
  uint32_t counter0 = 0;
  uint32_t port_select = 0;
  uint32_t event_registers = 0;  // See EventRegisters.
  bool narrow_events = false;    // Event numbers have 7 bits, not 8.
  int slots = kSlotCount;

  int channels = 2;
  int mm2s_channels = channels;
  // The stream switch ports of channels 0 and 1, by direction. Further ones keep that step.
  std::array<std::array<uint8_t, 2>, 2> ports = {};
  uint8_t trace_port = 0;  // A slave. In a core tile, the next is the memory module's.

  // Event numbers.
  uint8_t slot0_idle = 0;  // Each slot has four: idle, running, stalled and tlast.
  DmaEvents dma = {};
  uint8_t combo0 = 0;
  uint8_t broadcast0 = 0;
};

struct DeviceFacts {
  int stream_bytes;  // For each cycle that a port is running.
  // The rows of addresses that the memory tile takes besides its own. A core's row is that much
  // higher in its address.
  int address_row_gap = 0;
  int controllers_per_column = 1;
  int controllers_per_file = 4;  // aie_runtime_control<N>.asm usually runs on N times this.
  int latest_first_counter = 3;  // Of those that a plan takes in a core.
  bool has_known_resets = true;  // The registers with the events that zero counters.
  uint32_t pc_event2 = 0;        // In a core. The next word ends the range that it starts.
  uint32_t last_pc = 0;
  uint32_t combo_control = 0;          // From the event registers.
  std::array<ModuleFacts, 4> modules;  // By Module.
};

// clang-format off
inline constexpr ModuleFacts kAie2Interface = {
    .counters = 2, .control = {0x31000}, .counter0 = 0x31020, .port_select = 0x3ff00,
    .event_registers = 0x34000, .narrow_events = true, .ports = {{{5, 9}, {4, 5}}},
    .slot0_idle = 77, .dma = {14}, .broadcast0 = 110};
inline constexpr ModuleFacts kAie2MemoryTile = {
    .counters = 4, .control = {0x91000, 0x91004}, .counter0 = 0x91020, .port_select = 0xb0f00,
    .event_registers = 0x94000, .channels = 6, .ports = {{{0, 1}, {0, 1}}}, .trace_port = 17,
    .slot0_idle = 79, .dma = {21}, .combo0 = 9, .broadcast0 = 142};
inline constexpr ModuleFacts kAie2Core = {
    .counters = 4, .control = {0x31500, 0x31504}, .counter0 = 0x31520, .port_select = 0x3ff00,
    .event_registers = 0x34000, .narrow_events = true, .ports = {{{1, 2}, {1, 2}}}, .trace_port = 23,
    .slot0_idle = 74, .combo0 = 9, .broadcast0 = 107};
inline constexpr ModuleFacts kAie2Memory = {
    .counters = 2, .control = {0x11000}, .counter0 = 0x11020,
    .event_registers = 0x14000, .narrow_events = true,
    .dma = {19}, .combo0 = 7, .broadcast0 = 107};

// By Device.
inline constexpr DeviceFacts kDevices[] = {
    {.stream_bytes = 4, .modules = {{
        {.counters = 2, .control = {0x31000}, .counter0 = 0x31020, .port_select = 0x3ff00,
         .event_registers = 0x34000, .narrow_events = true, .ports = {{{6, 10}, {5, 6}}},
         .slot0_idle = 74, .dma = {12}, .broadcast0 = 107},
        {.channels = 0},
        {.counters = 4, .control = {0x31000, 0x31004}, .counter0 = 0x31020, .port_select = 0x3ff00,
         .event_registers = 0x34000, .narrow_events = true, .ports = {{{2, 3}, {2, 3}}}, .trace_port = 25,
         .slot0_idle = 74, .combo0 = 9, .broadcast0 = 107},
        {.counters = 2, .control = {0x11000}, .counter0 = 0x11020,
         .event_registers = 0x14000, .narrow_events = true,
         .dma = {21}, .combo0 = 7, .broadcast0 = 107}}}},
    {.stream_bytes = 4,
     .modules = {kAie2Interface, kAie2MemoryTile, kAie2Core, kAie2Memory}},
    {.stream_bytes = 4,
     .modules = {kAie2Interface, kAie2MemoryTile, kAie2Core, kAie2Memory}},
    {.stream_bytes = 8,
     .pc_event2 = 0x38028, .last_pc = 0x3fff, .combo_control = 0x404, .modules = {{
        {.counters = 6, .control = {0x31000, 0x3100c, 0x31014}, .counter0 = 0x31020, .port_select = 0x3ff00,
         .event_registers = 0x34000, .ports = {{{5, 9}, {3, 5}}},
         .slot0_idle = 133, .dma = {14}, .broadcast0 = 166},
        {.counters = 6, .control = {0x91000, 0x91004, 0x9100c}, .counter0 = 0x91020, .port_select = 0xb0f00,
         .event_registers = 0x94000, .channels = 6, .ports = {{{0, 1}, {0, 1}}}, .trace_port = 17,
         .slot0_idle = 79, .dma = {21}, .combo0 = 9, .broadcast0 = 142},
        {.counters = 4, .control = {0x37500, 0x37504}, .counter0 = 0x37520, .port_select = 0x3ff00,
         .event_registers = 0x34000, .narrow_events = true, .ports = {{{1, 2}, {1, 2}}}, .trace_port = 23,
         .slot0_idle = 74, .combo0 = 9, .broadcast0 = 107},
        {.counters = 4, .control = {0x11000, 0x1100c}, .counter0 = 0x11020,
         .event_registers = 0x14000, .narrow_events = true,
         .dma = {19}, .combo0 = 7, .broadcast0 = 107}}}},
    // Only the registers that AMD's published scripts show, and those that follow by their stride.
    // At the interface, a channel for traces lies between S2MM 0 and 1.
    {.stream_bytes = 64, .address_row_gap = 4,
     .controllers_per_column = 2, .controllers_per_file = 2, .latest_first_counter = 2,
     .has_known_resets = false, .pc_event2 = 0xa3028, .last_pc = 0x7fff, .combo_control = 0x408, .modules = {{
        {.counters = 6, .control = {0x4000, 0x4004, 0x4008}, .counter0 = 0x4020, .port_select = 0x8250,
         .slots = 6, .mm2s_channels = 4, .ports = {{{0, 1}, {0, 2}}},
         .slot0_idle = 171, .dma = {.first = 42, .kind_step = 8, .mm2s_offset = 4, .channel_steps = {1, 2}}},
        {.slot0_idle = 105, .dma = {43}},
        {.counters = 12, .control = {0xa2500, 0xa2504, 0xa2508, 0xa250c, 0xa2510, 0xa2514}, .counter0 = 0xa2530,
         .event_registers = 0xa0000, .slots = 6, .mm2s_channels = 1,
         .slot0_idle = 122, .dma = {155}, .combo0 = 17},
        {}}}},
};
// clang-format on

inline constexpr auto kAllDevices = [] {
  std::array<Device, std::size(kDevices)> devices = {};
  for (size_t i = 0; i < devices.size(); ++i) devices[i] = static_cast<Device>(i);
  return devices;
}();

constexpr const DeviceFacts& FactsOf(Device device) {
  return kDevices[static_cast<size_t>(device)];
}
constexpr const ModuleFacts& FactsOf(Device device, Module module) {
  return FactsOf(device).modules[static_cast<size_t>(module)];
}

inline constexpr uint32_t kChannelSelect = 0xa06a0;  // Of a memory tile.

// The event registers of a module, which follow the same pattern in each.
struct EventRegisters {
  constexpr EventRegisters(Device device, Module module)
      : base(FactsOf(device, module).event_registers),
        combo_control_offset(FactsOf(device).combo_control) {}
  // They lie alike on every device before AIE4.
  constexpr explicit EventRegisters(Module module) : EventRegisters(Device::kAie2ps, module) {}

  enum class Side : uint8_t { kSouth, kWest, kNorth, kEast };
  constexpr uint32_t broadcast(int line) const { return base + 0x10 + (4 * line); }
  constexpr uint32_t block(Side side) const {
    return base + 0x50 + (0x10 * static_cast<int>(side));
  }
  constexpr uint32_t unblock(Side side) const { return block(side) + 4; }
  constexpr uint32_t combo_inputs() const { return base + 0x400; }
  constexpr uint32_t combo_control() const { return base + combo_control_offset; }
  constexpr uint32_t group(int number) const { return base + 0x500 + (4 * number); }

  uint32_t base;
  uint32_t combo_control_offset;
};

}  // namespace internal

struct Tile {
  int column = 0;  // Within the partition.
  int row = 0;     // Row 0 is the interface.

  friend constexpr auto operator<=>(const Tile&, const Tile&) = default;
};

// A partition. Memory tiles fill the rows between the interface and the first core.
struct Array {
  // The rows that the generation usually has.
  static constexpr Array Usual(Device device, int columns = 1);

  Device device = Device::kAie2ps;
  int columns = 1;
  int rows = 7;
  int first_core_row = 3;
  std::string_view chip = {};  // Its first name in the table of devices, if the chip is known.
};

namespace internal {

inline constexpr int kMostColumns = 128;  // That an address can name.

// All that depends on what --device names. Its generation gives it registers and events.
struct DeviceRow {
  constexpr std::string_view name() const { return names.substr(0, names.find(' ')); }
  constexpr bool is_chip() const { return columns != kMostColumns; }
  constexpr Array array() const {
    return {generation, columns, rows, first_core_row, is_chip() ? name() : ""};
  }

  std::string_view names;  // With spaces between them. A chip's first is mlir-aie's.
  std::string_view meaning = {};
  Device generation;
  int columns = kMostColumns;
  int rows;
  int first_core_row;
  int first_column = 0;                 // Where a partition usually begins.
  double clock_mhz;                     // It is assumed if nothing gives the real one.
  std::array<int, 3> amd_numbers = {};  // Its "hardware generation" in AMD's files.
};

// The table of devices. The generations come first, by Device. A new chip is one more row.
// clang-format off
inline constexpr DeviceRow kDeviceTable[] = {
    {.names = "aie1 aie", .meaning = "The first AI Engine", .generation = Device::kAie1,
     .rows = 9, .first_core_row = 1, .clock_mhz = 1000, .amd_numbers = {1}},
    {.names = "aie2 aieml", .meaning = "AIE-ML", .generation = Device::kAie2,
     .rows = 11, .first_core_row = 3, .clock_mhz = 1000, .amd_numbers = {2}},
    {.names = "aie2p", .meaning = "Ryzen AI", .generation = Device::kAie2p,
     .rows = 6, .first_core_row = 2, .clock_mhz = 1800},
    {.names = "aie2ps ve2", .meaning = "Versal AI Edge Gen 2", .generation = Device::kAie2ps,
     .rows = 7, .first_core_row = 3, .clock_mhz = 1250, .amd_numbers = {5}},
    // Its clock is not public. This is XDP's default.
    {.names = "aie4 npu3", .meaning = "NPU3", .generation = Device::kAie4,
     .rows = 6, .first_core_row = 2, .clock_mhz = 1250, .amd_numbers = {40, 41, 42}},

    // Its column 0 has no DMA at the interface.
    {.names = "npu1 npu ipu npu1_1col npu1_2col npu1_3col npu1_4col", .generation = Device::kAie2,
     .columns = 5, .rows = 6, .first_core_row = 2, .first_column = 1, .clock_mhz = 1000, .amd_numbers = {3}},
    {.names = "npu2 npu2_1col npu2_2col npu2_3col npu2_4col npu2_5col npu2_6col npu2_7col", .generation = Device::kAie2p,
     .columns = 8, .rows = 6, .first_core_row = 2, .clock_mhz = 1800, .amd_numbers = {4, 8, 9}},
    {.names = "xcvc1902", .generation = Device::kAie1, .columns = 50, .rows = 9, .first_core_row = 1, .clock_mhz = 1000},
    {.names = "xcve2302", .generation = Device::kAie2, .columns = 17, .rows = 4, .first_core_row = 2, .clock_mhz = 1000},
    {.names = "xcve2802", .generation = Device::kAie2, .columns = 38, .rows = 11, .first_core_row = 3, .clock_mhz = 1000},
};
// clang-format on

constexpr const DeviceRow& RowOf(Device device) {
  return kDeviceTable[static_cast<size_t>(device)];
}

// That of its chip, or else of its generation.
constexpr const DeviceRow& RowOf(const Array& array) {
  for (const DeviceRow& row : kDeviceTable) {
    if (row.name() == array.chip && row.generation == array.device) return row;
  }
  return RowOf(array.device);
}

}  // namespace internal

constexpr Array Array::Usual(Device device, int columns) {
  const internal::DeviceRow& row = internal::RowOf(device);
  return {device, columns, row.rows, row.first_core_row};
}

}  // namespace pmukit::aie

#endif  // PMUKIT_AIE_DEVICE_H_
