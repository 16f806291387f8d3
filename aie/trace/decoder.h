#ifndef PMUKIT_AIE_TRACE_DECODER_H_
#define PMUKIT_AIE_TRACE_DECODER_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "pmukit/aie/trace/buffer.h"
#include "pmukit/aie/trace/packets.h"
#include "pmukit/aie/trace/registers.h"
#include "pmukit/aie/trace/trace.h"
#include "pmukit/aie/trace/unit_decoder.h"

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

// A first pass over a buffer, which reads headers and each unit's first frame.
absl::StatusOr<Survey> TakeSurvey(const Buffer& buffer, const Progress& progress);

// One pass over a trace. It hands each packet to its unit, and keeps the faults on the way.
class Decoder {
 public:
  // The trace must outlive it.
  explicit Decoder(const Trace& trace);

  // Calls `visit(unit, packet)` in the buffer's order, for as long as that returns true. A unit is
  // also given the damaged packets that may have been its own.
  template <typename Visit>
  void Route(const Visit& visit) {
    PacketScanner reader(trace_.buffer());
    for (uint64_t count = 1; const Packet* packet = reader.Next(); ++count) {
      Pace(trace_.options().progress, reader, count);
      if (packet->payload.back() == 0 && reader.zero_follows()) [[unlikely]] {
        packet = CutIfUnstopped(*packet);
      }
      const bool is_whole = packet->state == Packet::State::kWhole;
      const std::optional<size_t> unit = is_whole ? index_.Find(packet->header) : Blame(*packet);
      if (!unit) continue;
      if (losses_told_[*unit] != unowned_losses_) [[unlikely]] {
        losses_told_[*unit] = unowned_losses_;
        if (!visit(*unit, Packet{.state = Packet::State::kNoPacket, .header = {}})) return;
      }
      if (!visit(*unit, *packet)) return;
    }
  }

  // Decodes one of those packets into a sink, as UnitDecoder describes.
  template <typename Sink>
  void Decode(size_t unit, const Packet& packet, Sink& sink) {
    decoders_[unit].Decode(packet, sink,
                           [this, unit](Fault fault, uint64_t offset, uint64_t value) {
                             Report(unit, fault, offset, value);
                           });
  }

  Course CourseOf(size_t unit) const { return decoders_[unit].course(); }

  // The trace's, and then those of this pass.
  std::vector<std::string> Warnings() const;

 private:
  struct Note {
    uint64_t offset;
    std::string text;
  };

  const Packet* CutIfUnstopped(const Packet& packet);
  // Reports a damaged packet, and returns its unit if that can be told.
  std::optional<size_t> Blame(const Packet& packet);
  std::optional<size_t> OwnerOf(const Packet& packet) const;
  void Report(size_t unit, Fault fault, uint64_t offset, uint64_t value);
  // Counts a fault, and returns where its text goes if it is among the first in the buffer.
  std::string* Keep(uint64_t offset);

  const Trace& trace_;
  UnitIndex index_;
  std::vector<UnitDecoder> decoders_;
  uint64_t unowned_losses_ = 0;
  std::vector<uint64_t> losses_told_;
  Packet cut_;
  std::vector<Note> notes_;  // By offset.
  uint64_t fault_count_ = 0;
};

}  // namespace pmukit::aie::trace::internal

#endif  // PMUKIT_AIE_TRACE_DECODER_H_
