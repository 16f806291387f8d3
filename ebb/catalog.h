#ifndef PMUKIT_EBB_CATALOG_H_
#define PMUKIT_EBB_CATALOG_H_

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "pmukit/ebb/cpu.h"
#include "pmukit/ebb/event.h"

namespace pmukit::ebb {

struct NamedEvent {
  std::string name;
  uint64_t code = 0;
  std::string description;
};

// The named events of one CPU.
class Catalog {
 public:
  // perf's generic events and other common ones, and then `more`, which replace those of the same
  // name.
  explicit Catalog(Cpu cpu, std::vector<NamedEvent> more = {});

  std::span<const NamedEvent> events() const { return events_; }

  // Reads "EVENT[/CONFIG1][:PERIOD]", where EVENT is a name or a code.
  absl::StatusOr<Counter> ParseCounter(std::string_view text) const;

 private:
  absl::StatusOr<uint64_t> CodeOf(std::string_view name) const;

  Cpu cpu_;
  std::vector<NamedEvent> events_;
  std::vector<std::string> names_;
};

// Reads "CODE[/CONFIG1]". Numbers are decimal or 0x, and a code may be perf's "r1001e".
absl::StatusOr<Event> ParseEvent(std::string_view text);

// Period::Of, with words for what it refuses.
absl::StatusOr<Period> CheckedPeriod(uint64_t events);

}  // namespace pmukit::ebb

#endif  // PMUKIT_EBB_CATALOG_H_
