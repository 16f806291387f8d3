#ifndef PMUKIT_IBS_PERFDATA_HEADER_BUILDER_H_
#define PMUKIT_IBS_PERFDATA_HEADER_BUILDER_H_

#include <array>
#include <cstdint>
#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "pmukit/ibs/perfdata/cursor.h"
#include "pmukit/ibs/perfdata/diagnostics.h"
#include "pmukit/ibs/perfdata/header.h"

namespace pmukit::ibs::perfdata::internal {

// Fills a Header from the sections of a seekable file or the records of a pipe, and knows which
// event has which id. Each `offset` is the place to name in a message.
class HeaderBuilder {
 public:
  explicit HeaderBuilder(Diagnostics& diagnostics) : diagnostics_(diagnostics) {}

  const Header& header() const { return header_; }
  void SetPipeMode() { header_.pipe_mode = true; }

  // Takes a perf_event_attr, of the size that it states, from the start of `bytes`.
  absl::Status AddEvent(Cursor& bytes, uint64_t offset);
  // `ids` are the 64-bit ids of the event added last.
  absl::Status AddIds(std::string_view ids, uint64_t offset);

  // A feature that is unknown is skipped; one that is damaged gets a warning too.
  void AddFeature(uint64_t feature, std::string_view bytes, uint64_t offset);
  void ApplyEventUpdate(std::string_view body);

  // Null if no event has the id. perf writes id 0 for the first event.
  const Event* FindEvent(uint64_t id) const {
    const IdSlot& slot = recent_ids_[id % recent_ids_.size()];
    return slot.id == id ? slot.event : FindAnyEvent(id);
  }

 private:
  struct IdSlot {
    uint64_t id = 0;
    const Event* event = nullptr;
  };

  void AddId(uint64_t id, const Event& event);
  [[gnu::noinline]] const Event* FindAnyEvent(uint64_t id) const;
  void ReadBuildIds(Cursor& section);
  void ReadEventNames(Cursor& section);
  void ReadPmuNames(Cursor& section);
  void ReadPmuCaps(Cursor& section);

  Diagnostics& diagnostics_;
  Header header_;
  absl::flat_hash_map<uint64_t, const Event*> events_by_id_;
  // The kernel counts ids upwards, so this small table usually holds them all.
  std::array<IdSlot, 2048> recent_ids_ = {};
  uint64_t id_count_ = 0;
};

}  // namespace pmukit::ibs::perfdata::internal

#endif  // PMUKIT_IBS_PERFDATA_HEADER_BUILDER_H_
