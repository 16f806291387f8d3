#ifndef PMUKIT_CELL_BUS_H_
#define PMUKIT_CELL_BUS_H_

#include <cstdint>

#include "pmukit/cell/group.h"
#include "pmukit/cell/run.h"

// How a signal travels: group -> bus word -> input slot -> counter.
namespace pmukit::cell::internal {

inline constexpr int kWords = 4;
inline constexpr int kSpes = 8;
inline constexpr uint32_t kBitsOfWord = 32;
inline constexpr uint32_t kClockInput = 16;
inline constexpr uint8_t kAddressTraceBit = 63;

// What an event needs of the bus: a word that carries 32 signals of one group and SPE.
struct Feed {
  constexpr bool SameSource(const Feed& other) const {
    return group == other.group && spe == other.spe;
  }
  constexpr bool SameSignals(const Feed& other) const {
    return SameSource(other) && half == other.half;
  }

  // The words that firmware fills when a counter reads `word`.
  constexpr uint8_t Taken(int word) const {
    return group->path == Group::Path::kWordPair ? 0b11 << (word & 2) : 1 << word;
  }

  const Group* group = nullptr;
  uint8_t spe = 0;
  uint8_t half = 0;   // Of a pair.
  uint8_t words = 0;  // Those that a counter may read; none if the event names a wrong one.
};

constexpr Feed FeedOf(const Event& event, const Group& group) {
  Feed feed = {&group, event.spe, 0, group.words};
  if (group.path == Group::Path::kWordPair) {
    feed.half = event.signal % 100 / kBitsOfWord;
    feed.words = 0b0101 << feed.half;
  }
  if (event.word) feed.words &= *event.word < kWords ? feed.Taken(*event.word) : 0;
  return feed;
}

constexpr bool MustRunAlone(const Event& event, const Group* group) {
  return event.signal == kSpuCycles || (group != nullptr && group->on_lane());
}

}  // namespace pmukit::cell::internal

#endif  // PMUKIT_CELL_BUS_H_
