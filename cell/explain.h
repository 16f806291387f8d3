#ifndef PMUKIT_CELL_EXPLAIN_H_
#define PMUKIT_CELL_EXPLAIN_H_

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "pmukit/cell/run.h"

namespace pmukit::cell {

struct Reading {
  size_t counter = 0;
  // Empty if no signal reaches the counter. Its word is the one that the counter reads.
  std::optional<Event> event = {};
  std::vector<std::string> problems = {};
};

// What each enabled counter really counts, from counter to slot to word to group.
std::vector<Reading> Explain(const Run& run);

// "GROUP/WORDS/SPE/BIT", where WORDS has a bit for each word. The last two may be left out.
absl::StatusOr<Route> ParseRoute(std::string_view text);
std::string ToString(const Route& route);

}  // namespace pmukit::cell

#endif  // PMUKIT_CELL_EXPLAIN_H_
