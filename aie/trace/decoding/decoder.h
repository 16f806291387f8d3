#ifndef PMUKIT_AIE_TRACE_DECODING_DECODER_H_
#define PMUKIT_AIE_TRACE_DECODING_DECODER_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "pmukit/aie/trace/decoding/buffer.h"
#include "pmukit/aie/trace/decoding/design.h"
#include "pmukit/aie/trace/decoding/packets.h"
#include "pmukit/aie/trace/decoding/registers.h"
#include "pmukit/aie/trace/decoding/trace.h"
#include "pmukit/aie/trace/decoding/unit_decoder.h"

namespace pmukit::aie::trace::internal {

// A stretch of the buffer, which begins where the one before it ends.
struct Region {
  uint64_t end;
  std::optional<size_t> slice = {};
  bool is_read = true;
};

// The design's slices, and what lies around them. Without any, the buffer is one region.
std::vector<Region> RegionsOf(const std::optional<Design>& design);

// A number for each unit, by its slice and the column, row and type of its headers.
class UnitIndex {
 public:
  static constexpr size_t kMostUnits = 2048;

  // From now on, it finds the units of that slice.
  void Enter(std::optional<size_t> slice);
  std::optional<size_t> Find(PacketHeader header) const {
    const size_t entry = entries_[KeyOf(header)];
    return entry == 0 ? std::nullopt : std::optional(entry - 1);
  }
  // It gets the next number.
  void Add(PacketHeader header, std::optional<size_t> slice) {
    units_.emplace_back(header, slice);
    entries_[KeyOf(header)] = units_.size();
  }

 private:
  static constexpr size_t kColumns = PacketHeader::kPlacement<"Column">.max_value() + 1;
  static constexpr size_t kRows = PacketHeader::kPlacement<"Row">.max_value() + 1;
  static constexpr size_t kTypes = PacketHeader::kPlacement<"Type">.max_value() + 1;

  static size_t KeyOf(PacketHeader header) {
    return (((header.Get<"Column">() * kRows) + header.Get<"Row">()) * kTypes) +
           header.Get<"Type">();
  }

  std::vector<std::pair<PacketHeader, std::optional<size_t>>> units_;
  std::vector<uint16_t> entries_ = std::vector<uint16_t>(kColumns * kRows * kTypes);
};

struct Sender {
  PacketHeader header;
  std::optional<size_t> slice = {};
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
  bool looks_full = false;  // The data reaches the end of a slice, or of a buffer of a usual size.
};

// Readies both for the next region. If that is not to be read, skips it and returns false.
bool Enter(const Region& region, PacketScanner& reader, UnitIndex& index);

using Progress = std::function<void(uint64_t, uint64_t)>;

// Tells `progress` of a pass, once in many calls.
inline void Pace(const Progress& progress, const PacketScanner& scanner, uint64_t packets) {
  if (packets % (1 << 15) == 0 && progress)
    progress(scanner.words().file_position(), scanner.words().file_size());
}

// A first pass over a buffer, which reads headers and each unit's first frame.
absl::StatusOr<Survey> TakeSurvey(const Buffer& buffer, std::span<const Region> regions,
                                  const Progress& progress);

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
    for (const Region& region : RegionsOf(trace_.options().design)) {
      if (Enter(region, reader, index_) && !RouteRegion(reader, visit)) return;
    }
  }

  // Decodes one of those packets into a sink, as UnitDecoder describes.
  template <typename Sink>
  void Decode(size_t unit, const Packet& packet, Sink& sink) {
    decoders_[unit].Decode(packet, sink, ReporterOf(unit));
  }

  // The two halves of that.
  struct Reporter {
    void operator()(Fault fault, uint64_t offset, uint64_t value) const {
      decoder->Report(unit, fault, offset, value);
    }

    Decoder* decoder;
    size_t unit;
  };
  UnitDecoder& DecoderOf(size_t unit) { return decoders_[unit]; }
  Reporter ReporterOf(size_t unit) { return {this, unit}; }

  Course CourseOf(size_t unit) const { return decoders_[unit].course(); }

  // The trace's, and then those of this pass.
  std::vector<std::string> Warnings() const;

 private:
  struct Note {
    uint64_t offset;
    std::string text;
  };

  // False if `visit` returned that.
  template <typename Visit>
  bool RouteRegion(PacketScanner& reader, const Visit& visit) {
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
        if (!visit(*unit, Packet{.state = Packet::State::kNoPacket, .header = {}})) return false;
      }
      if (!visit(*unit, *packet)) return false;
    }
    return true;
  }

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

#endif  // PMUKIT_AIE_TRACE_DECODING_DECODER_H_
