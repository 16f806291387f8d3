#ifndef PMUKIT_CELL_TEST_EVENTS_H_
#define PMUKIT_CELL_TEST_EVENTS_H_

#include <random>
#include <vector>

#include "pmukit/cell/group.h"
#include "pmukit/cell/run.h"
#include "pmukit/cell/signal.h"

namespace pmukit::cell {

// Distinct events, drawn from about `groups` groups. Each can be counted by itself.
inline std::vector<Event> RandomEvents(size_t count, size_t groups, std::mt19937& random) {
  const std::span<const Signal> all = AllSignals();
  std::vector<size_t> anchors(groups);
  for (size_t& anchor : anchors) anchor = random() % all.size();
  std::vector<Event> events;
  while (events.size() < count) {
    const Signal& signal = all[(anchors[random() % groups] + (random() % 4)) % all.size()];
    Event event = {.signal = random() % 16 == 0 ? kCycles : signal.number,
                   .count = static_cast<uint32_t>(10000 + events.size()),
                   .cycles = true};
    if (const Group* const group = GroupOf(event.signal)) {
      event.cycles = signal.counts == Signal::Counts::kEither
                         ? random() % 2 == 0
                         : signal.counts == Signal::Counts::kCycles;
      event.positive = random() % 2 == 0;
      event.spe = group->has_spe() ? random() % 2 * 7 : 0;
      if (const uint8_t word = random() % 8; (group->words >> word & 1) != 0) event.word = word;
    }
    events.push_back(event);
  }
  return events;
}

}  // namespace pmukit::cell

#endif  // PMUKIT_CELL_TEST_EVENTS_H_
