#include "pmukit/cell/oprofile/cell_masks.h"

#include <initializer_list>

namespace pmukit::cell::oprofile::internal {

std::vector<Mask> CellMasks() {
  using Entries = std::vector<MaskEntry>;
  const auto entry = [](uint32_t value, std::string_view meaning) {
    return Entries{{.value = value, .description = meaning}};
  };
  const auto join = [](std::initializer_list<Entries> parts) {
    Entries all;
    for (const Entries& part : parts) all.insert(all.end(), part.begin(), part.end());
    return all;
  };
  const Entries polarity = join({entry(0x0, "negative"), entry(0x2, "positive")});
  const Entries edges = join({entry(0x0, "edges"), polarity});
  const Entries cycles = join({entry(0x1, "cycles"), polarity});
  const Entries either = join({entry(0x0, "edges"), cycles});
  const Entries word0 = entry(0x10, "word 0");
  const Entries word2 = entry(0x40, "word 2");
  const Entries words01 = join({word0, entry(0x20, "word 1")});
  const Entries words02 = join({word0, word2});
  const Entries spu_words = join({entry(0x110, "word 0"), entry(0x140, "word 2")});
  constexpr std::string_view kSpes[] = {"SPE 0", "SPE 1", "SPE 2", "SPE 3",
                                        "SPE 4", "SPE 5", "SPE 6", "SPE 7"};
  constexpr std::string_view kLanes[] = {"lane 0", "lane 1", "lane 2", "lane 3"};
  Entries spes;
  Entries triggers;
  Entries events;
  for (uint32_t i = 0; i < std::size(kSpes); ++i) {
    spes.push_back({.value = 0x1000 * i, .description = kSpes[i]});
  }
  for (uint32_t i = 0; i < std::size(kLanes); ++i) {
    triggers.push_back({.value = 0x104 + (0x10 * i), .description = kLanes[i]});
    events.push_back({.value = 0x144 + (0x10 * i), .description = kLanes[i]});
  }
  const auto mask = [&](std::string_view name, uint32_t usual,
                        std::initializer_list<Entries> parts) {
    return Mask{
        .name = name, .type = Mask::Type::kBitmask, .default_value = usual, .entries = join(parts)};
  };
  return {
      {.name = "zero", .entries = entry(0, "cycles")},
      mask("PPU_0_cycles", 0x13, {cycles, word0}),
      mask("PPU_0_edges", 0x12, {edges, word0}),
      mask("PPU_2_cycles", 0x43, {cycles, word2}),
      mask("PPU_2_edges", 0x42, {edges, word2}),
      mask("PPU_01_cycles", 0x23, {cycles, words01}),
      mask("PPU_01_edges", 0x22, {edges, words01}),
      mask("PPU_01_cycles_or_edges", 0x23, {either, words01}),
      mask("PPU_02_cycles", 0x13, {cycles, words02}),
      mask("PPU_02_edges", 0x12, {edges, words02}),
      mask("PPU_02_cycles_or_edges", 0x13, {either, words02}),
      mask("PPU_0123_cycles", 0x33, {cycles, entry(0x30, "words 0+1"), entry(0xc0, "words 2+3")}),
      mask("SPU_02_cycles", 0x113, {cycles, spu_words, spes}),
      mask("SPU_02_cycles_or_edges", 0x113, {either, spu_words, spes}),
      mask("SPU_Trigger_cycles_or_edges", 0x107, {either, triggers, spes}),
      mask("SPU_Event_cycles_or_edges", 0x147, {either, events, spes}),
  };
}

}  // namespace pmukit::cell::oprofile::internal
