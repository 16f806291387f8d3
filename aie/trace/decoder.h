#ifndef PMUKIT_AIE_TRACE_DECODER_H_
#define PMUKIT_AIE_TRACE_DECODER_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "pmukit/aie/trace/packets.h"
#include "pmukit/aie/trace/survey.h"
#include "pmukit/aie/trace/trace.h"
#include "pmukit/aie/trace/unit_decoder.h"

namespace pmukit::aie::trace::internal {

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
