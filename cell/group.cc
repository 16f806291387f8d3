#include "pmukit/cell/group.h"

#include <array>
#include <cstddef>

namespace pmukit::cell {
namespace {

using enum Island;
using enum Group::Path;

// clang-format off
constexpr Group kGroups[] = {
    {21, kPpu, kWord, 0b0011, 0, 0, 1, "PPU instruction unit"},
    {22, kPpu, kWord, 0b0011, 0, 0, 3, "PPU execution unit"},
    {31, kPpss, kWord, 0b0100, 2, 0, 8, "PPE bus interface"},
    {32, kPpss, kWord, 0b0101, 2, 0, 11, "L2 cache"},
    {33, kPpss, kWord, 0b0101, 2, 0, 12, "L2 cache"},
    {34, kPpss, kWord, 0b0101, 2, 0, 13, "L2 cache"},
    {35, kPpss, kWord, 0b0001, 2, 0, 15, "non-cacheable unit"},
    {41, kSpu, kWord, 0b0101, 1, 0, 16, "SPU"},
    {42, kSpu, kTriggerLane, 0b1111, 1, 0, 17, "SPU triggers"},
    {43, kSpu, kEventLane, 0b1111, 1, 0, 18, "SPU events"},
    {51, kMfc, kWord, 0b0101, 2, 0, 19, "MFC atomic unit"},
    {52, kMfc, kWord, 0b0101, 2, 0, 20, "MFC DMA commands"},
    {53, kMfc, kWord, 0b0101, 2, 0, 22, "MFC bus interface"},
    {54, kMfc, kWord, 0b0101, 2, 0, 24, "MFC memory management"},
    {61, kEib, kWord, 0b0101, 2, 0, 25, "address concentrator 0"},
    {62, kEib, kWord, 0b0101, 2, 0, 26, "address concentrator 1"},
    {63, kEib, kWord, 0b0101, 2, 0, 28, "data ring arbiter"},
    {64, kEib, kWord, 0b0101, 2, 0, 29, "data ring arbiter"},
    {71, kMic, kWordPair, 0b1111, 2, 0, 50, "memory controller"},
    {72, kMic, kWordPair, 0b1111, 2, 0, 51, "memory controller"},
    {73, kMic, kWordPair, 0b1111, 2, 0, 52, "memory controller"},
    {81, kBei, kWord, 0b0101, 2, 0, 53, "BIF controller"},
    {82, kBei, kWord, 0b0101, 2, 0, 54, "BIF controller"},
    {83, kBei, kWord, 0b0101, 2, 0, 55, "BIF controller"},
    {84, kBei, kWord, 0b0101, 2, 0, 56, "BIF controller"},
    {85, kBei, kWord, 0b0101, 2, 0, 57, "I/O controller"},
    {86, kBei, kWord, 0b0101, 2, 0, 58, "I/O controller"},
    {87, kBei, kWord, 0b0101, 2, 0, 59, "I/O controller"},
    {88, kBei, kWord, 0b0101, 2, 0, 60, "I/O controller"},
    {651, kEib, kWord, 0b0001, 2, 0, 30, "token manager"},
    {652, kEib, kWord, 0b0001, 2, 0, 31, "token manager"},
    {653, kEib, kWord, 0b0001, 2, 0, 32, "token manager"},
    {654, kEib, kWord, 0b0001, 2, 0, 35, "token manager"},
    {655, kEib, kWord, 0b0001, 2, 0, 36, "token manager"},
    {656, kEib, kWord, 0b0001, 2, 0, 37, "token manager"},
    {657, kEib, kWord, 0b0100, 2, 64, 40, "token manager"},
    {658, kEib, kWord, 0b0100, 2, 64, 41, "token manager"},
    {659, kEib, kWord, 0b0100, 2, 64, 42, "token manager"},
    {6510, kEib, kWord, 0b0100, 2, 64, 43, "token manager"},
    {6511, kEib, kWord, 0b0100, 2, 64, 45, "token manager"},
    {6512, kEib, kWord, 0b0100, 2, 64, 46, "token manager"},
    {6513, kEib, kWord, 0b0100, 2, 64, 47, "token manager"},
};
// clang-format on

// No two groups leave the same remainder, so a lookup is one step.
constexpr size_t kModulus = 256;
constexpr std::array<uint8_t, kModulus> kIndexByRemainder = [] {
  std::array<uint8_t, kModulus> indexes = {};
  for (size_t i = 0; i < std::size(kGroups); ++i) indexes[kGroups[i].number % kModulus] = i;
  return indexes;
}();

}  // namespace

const Group* FindGroup(uint32_t number) {
  const Group& group = kGroups[kIndexByRemainder[number % kModulus]];
  return group.number == number ? &group : nullptr;
}

const Group* GroupOf(uint32_t signal) {
  const Group* const group = FindGroup(signal / 100);
  return group != nullptr && group->HasBit(signal % 100) ? group : nullptr;
}

std::string_view NameOf(Island island) {
  constexpr std::string_view kNames[] = {"ppu", "ppss", "spu", "mfc", "eib", "mic", "bei"};
  return kNames[static_cast<size_t>(island) - static_cast<size_t>(kPpu)];
}

}  // namespace pmukit::cell
