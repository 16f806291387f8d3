#ifndef PMUKIT_CELL_EVENT_NAMES_H_
#define PMUKIT_CELL_EVENT_NAMES_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "pmukit/cell/oprofile/catalog.h"
#include "pmukit/cell/run.h"

namespace pmukit::cell {

// Finds events by what people type.
class EventNames {
 public:
  struct Entry {
    uint32_t number;
    std::string_view name;
    std::string_view other_name;  // libpfm's.
    uint32_t minimum;             // The least count between interrupts.
    std::string_view description;
  };

  // The built-in signals.
  EventNames();
  // One entry for each event of `catalog`, which must outlive this.
  explicit EventNames(const oprofile::Catalog& catalog);

  std::span<const Entry> entries() const { return entries_; }
  // Whether every number is a Cell's signal.
  bool is_cell() const { return is_cell_; }

  // The index of the entry for a number, a name, or NAME@GROUP. An ambiguous name lists its
  // candidates. The few wrong names of OProfile and libpfm are taken too, though entries have right
  // ones.
  absl::StatusOr<size_t> Find(std::string_view text) const;

  // OProfile's "EVENT[:COUNT[:MASK[:KERNEL[:USER]]]]", whose fields may be empty. Without a count,
  // the event only counts; without a mask, it can take any word.
  absl::StatusOr<Event> ParseSpec(std::string_view spec, Width width = Width::k32) const;

 private:
  absl::StatusOr<std::vector<size_t>> Candidates(std::string_view text) const;
  absl::StatusOr<Event> EventOf(std::string_view spec, Width width) const;

  std::vector<Entry> entries_;
  const oprofile::Catalog* catalog_ = nullptr;
  bool is_cell_ = true;
};

namespace internal {

// What to tell someone whose spec or event has one of those wrong names.
std::vector<std::string> MisnomerWarnings(const EventNames& names, std::string_view spec);

}  // namespace internal
}  // namespace pmukit::cell

#endif  // PMUKIT_CELL_EVENT_NAMES_H_
