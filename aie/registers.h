#ifndef PMUKIT_AIE_REGISTERS_H_
#define PMUKIT_AIE_REGISTERS_H_

#include <algorithm>
#include <cstdint>
#include <optional>

#include "pmukit/aie/device.h"
#include "pmukit/common/registers/register.h"
#include "pmukit/common/registers/register_value.h"

// The registers that counting uses. Each module has its own copies; device.h says where.
namespace pmukit::aie {
namespace internal {

inline constexpr GenerationSet kOnlyAie1 = GenerationSet::Of(Device::kAie1);
inline constexpr GenerationSet kFromAie2 = GenerationSet::From(Device::kAie2);
inline constexpr NamedValue kPortSides[] = {{0, "slave"}, {1, "master"}};
inline constexpr NamedValue kComboLogic[] = {{0, "and"}, {1, "and_not"}, {2, "or"}};

// clang-format off
inline constexpr auto kAddress = DeclareRegister(
    {"address", 32, "any address", "A register's address within the partition"}, {
    Field("Offset", Bits(17, 0), "The register within the tile").InHex().Only(kOnlyAie1),
    Field("Row", Bits(22, 18), "Row 0 is the interface").Only(kOnlyAie1),
    Field("Column", Bits(31, 23), "The tile's column").Only(kOnlyAie1),
    Field("Offset", Bits(19, 0), "The register within the tile").InHex().Only(kFromAie2),
    Field("Row", Bits(24, 20), "Row 0 is the interface").Only(kFromAie2),
    Field("Column", Bits(31, 25), "The tile's column").Only(kFromAie2),
});

inline constexpr auto kPortSelect = DeclareRegister(
    {"port_select", 32, "0x3ff00; memory tile 0xb0f00", "The ports that slots 0-3 watch; the next word has 4-7"}, {
    Field("Port", Bits(4, 0), "The stream switch port of the slot").Repeated(4, 8),
    Field("Master", Bit(5), "MM2S feeds a slave port, and a master port feeds S2MM").Values(kPortSides).Repeated(4, 8),
});

inline constexpr auto kCounterControl = DeclareRegister(
    {"counter_control", 32, "memory tile 0x91000; AIE2PS interface 0x31000", "The events of two counters", kFromAie2}, {
    Field("Start", Bits(7, 0), "The event that starts the counter").Repeated(2, 16),
    Field("Stop", Bits(15, 8), "The event that stops it; if they are equal, it counts that event's cycles").Repeated(2, 16),
});

inline constexpr auto kNarrowCounterControl = DeclareRegister(
    {"narrow_counter_control", 32, "any other module", "The events of two counters, where events have 7 bits"}, {
    Field("Start", Bits(6, 0), "The event that starts the counter").Repeated(2, 16),
    Field("Stop", Bits(14, 8), "The event that stops it; if they are equal, it counts that event's cycles").Repeated(2, 16),
});

inline constexpr auto kCounterReset = DeclareRegister(
    {"counter_reset", 32, "interface 0x31008; memory tile 0x91008", "The events that zero up to four counters"}, {
    Field("Event", Bits(7, 0), "The event; 0 is none").Repeated(4, 8),
});

inline constexpr auto kChannelSelectLayout = DeclareRegister(
    {"channel_select", 32, "memory tile 0xa06a0", "The channels behind a memory tile's DMA events", kFromAie2 - GenerationSet::Of(Device::kAie4)}, {
    Field("S2mm", Bits(2, 0), "The S2MM channel of this selector").Repeated(2, 8),
    Field("Mm2s", Bits(18, 16), "The MM2S channel of this selector").Repeated(2, 8),
});

inline constexpr auto kComboInputs = DeclareRegister(
    {"combo_inputs", 32, "0x34400; memory 0x14400; AIE4 core 0xa0400", "The events that combo events join", GenerationSet::From(Device::kAie2ps)}, {
    Field("Input", Bits(7, 0), "Combo 0 joins inputs 0 and 1, and combo 1 the others").Repeated(4, 8),
});

inline constexpr auto kComboControl = DeclareRegister(
    {"combo_control", 32, "0x34404; memory 0x14404; AIE4 core 0xa0408", "How combo events join them", GenerationSet::From(Device::kAie2ps)}, {
    Field("Logic", Bits(1, 0), "Combo 2 joins combos 0 and 1").Values(kComboLogic).Repeated(3, 8),
});

inline constexpr auto kPcEvent = DeclareRegister(
    {"pc_event", 32, "AIE2PS core 0x38028; AIE4 core 0xa3028", "One end of a range of the program", GenerationSet::From(Device::kAie2ps)}, {
    Field("Address", Bits(13, 0), "In program memory").InHex(),
    Field("AddressTop", Bit(14), "The address's next bit").Only(GenerationSet::Of(Device::kAie4)),
    Field("Valid", Bit(31), "The address is in use"),
});

inline constexpr auto kBroadcast = DeclareRegister(
    {"broadcast", 32, "core 0x34010 + 4n", "What broadcast line n carries"}, {
    Field("Event", Bits(6, 0), "The event"),
});

inline constexpr auto kBroadcastBlock = DeclareRegister(
    {"broadcast_block", 32, "core 0x34050; memory 0x14050", "Blocks lines towards one side; the next word unblocks"}, {
    Field("Line", Bit(0), "Writing 1 affects this line").Repeated(16, 1),
});
// clang-format on

}  // namespace internal

using Address = RegisterValue<internal::kAddress>;
using PortSelect = RegisterValue<internal::kPortSelect>;
using CounterControl = RegisterValue<internal::kCounterControl>;
using NarrowCounterControl = RegisterValue<internal::kNarrowCounterControl>;
using CounterReset = RegisterValue<internal::kCounterReset>;
using ChannelSelect = RegisterValue<internal::kChannelSelectLayout>;
using ComboInputs = RegisterValue<internal::kComboInputs>;
using ComboControl = RegisterValue<internal::kComboControl>;
using PcEvent = RegisterValue<internal::kPcEvent>;
using Broadcast = RegisterValue<internal::kBroadcast>;
using BroadcastBlock = RegisterValue<internal::kBroadcastBlock>;

struct Location {
  Tile tile;
  uint32_t offset;
};

namespace internal {

template <Device kDevice>
constexpr std::optional<uint32_t> Join(Location place) {
  std::optional<Address> address = Address().With<"Offset", kDevice>(place.offset);
  if (address) address = address->With<"Row", kDevice>(place.tile.row);
  if (address) address = address->With<"Column", kDevice>(place.tile.column);
  return address ? std::optional(address->raw()) : std::nullopt;
}

template <Device kDevice>
constexpr Location Split(Address address) {
  return {{static_cast<int>(address.Get<"Column", kDevice>()),
           static_cast<int>(address.Get<"Row", kDevice>())},
          address.Get<"Offset", kDevice>()};
}

}  // namespace internal

// Empty if the tile is beyond what an address can name.
constexpr std::optional<uint32_t> AddressOf(Device device, Location place) {
  if (place.tile.row > 1) place.tile.row += internal::FactsOf(device).address_row_gap;
  return device == Device::kAie1 ? internal::Join<Device::kAie1>(place)
                                 : internal::Join<Device::kAie2>(place);
}

constexpr Location LocationOf(Device device, uint32_t address) {
  Location place = device == Device::kAie1 ? internal::Split<Device::kAie1>(Address(address))
                                           : internal::Split<Device::kAie2>(Address(address));
  if (int& row = place.tile.row; row > 1) {
    row = std::max(1, row - internal::FactsOf(device).address_row_gap);
  }
  return place;
}

}  // namespace pmukit::aie

#endif  // PMUKIT_AIE_REGISTERS_H_
