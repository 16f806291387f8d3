#ifndef PMUKIT_CELL_GROUP_H_
#define PMUKIT_CELL_GROUP_H_

#include <cstdint>
#include <string_view>

// A signal's number is its group times 100, plus its bit.
namespace pmukit::cell {

// These two are no signals of the bus, and have no group.
inline constexpr uint32_t kCycles = 1;
inline constexpr uint32_t kSpuCycles = 2;

enum class Island : uint8_t { kPpu = 2, kPpss, kSpu, kMfc, kEib, kMic, kBei };

// Signals that firmware connects to the debug bus together.
struct Group {
  enum class Path : uint8_t { kWord, kWordPair, kTriggerLane, kEventLane };

  constexpr bool has_spe() const { return island == Island::kSpu || island == Island::kMfc; }
  constexpr bool on_lane() const { return path >= Path::kTriggerLane; }
  constexpr bool HasBit(uint32_t bit) const {
    return bit - first_bit < (path == Path::kWord ? 32 : 64);
  }

  uint16_t number;
  Island island;
  Path path;
  uint8_t words;     // One bit for each word or lane that may carry it. A pair is 0+1 or 2+3.
  uint8_t bus_type;  // For debug_bus_control.
  uint8_t first_bit;
  uint8_t ps3_group;  // Its number for the PS3 hypervisor.
  std::string_view description;
};

// Null if there is none.
const Group* FindGroup(uint32_t number);
const Group* GroupOf(uint32_t signal);

// Such as "ppu".
std::string_view NameOf(Island island);

}  // namespace pmukit::cell

#endif  // PMUKIT_CELL_GROUP_H_
