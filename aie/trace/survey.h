#ifndef PMUKIT_AIE_TRACE_SURVEY_H_
#define PMUKIT_AIE_TRACE_SURVEY_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "pmukit/aie/trace/buffer.h"
#include "pmukit/aie/trace/packets.h"
#include "pmukit/aie/trace/registers.h"

// A first pass over a buffer, which reads headers and each unit's first frame.
namespace pmukit::aie::trace::internal {

// A number for each unit, by the column, row and type of its headers.
class UnitIndex {
 public:
  static constexpr size_t kMostUnits = 2048;

  std::optional<size_t> Find(PacketHeader header) const {
    const size_t entry = entries_[KeyOf(header)];
    return entry == 0 ? std::nullopt : std::optional(entry - 1);
  }
  void Add(PacketHeader header, size_t number) { entries_[KeyOf(header)] = number + 1; }

 private:
  static constexpr size_t kColumns = PacketHeader::kPlacement<"Column">.max_value() + 1;
  static constexpr size_t kRows = PacketHeader::kPlacement<"Row">.max_value() + 1;
  static constexpr size_t kTypes = PacketHeader::kPlacement<"Type">.max_value() + 1;

  static size_t KeyOf(PacketHeader header) {
    return (((header.Get<"Column">() * kRows) + header.Get<"Row">()) * kTypes) +
           header.Get<"Type">();
  }

  std::vector<uint16_t> entries_ = std::vector<uint16_t>(kColumns * kRows * kTypes);
};

struct Sender {
  PacketHeader header;
  // By its Start, or if that is missing, by the look of its frames. Empty if it has only filler.
  std::optional<Mode> mode = {};
  bool has_start = false;
  std::optional<uint64_t> timer = {};  // Of a Start that is no restart.
};

struct Survey {
  std::vector<Sender> senders;  // In the order of their first packets.
  uint64_t whole_packets = 0;
  uint64_t damaged_bytes = 0;
  std::optional<Packet> first_damage;
  uint64_t bytes = 0;
  uint64_t end_of_data = 0;
};

using Progress = std::function<void(uint64_t, uint64_t)>;

// Tells `progress` of a pass, once in many calls.
inline void Pace(const Progress& progress, const PacketScanner& scanner, uint64_t packets) {
  if (packets % (1 << 15) == 0 && progress)
    progress(scanner.words().file_position(), scanner.words().file_size());
}

absl::StatusOr<Survey> TakeSurvey(const Buffer& buffer, const Progress& progress);

}  // namespace pmukit::aie::trace::internal

#endif  // PMUKIT_AIE_TRACE_SURVEY_H_
