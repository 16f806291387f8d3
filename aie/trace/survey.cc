#include "pmukit/aie/trace/survey.h"

#include "absl/strings/str_cat.h"
#include "pmukit/aie/trace/frames.h"
#include "pmukit/common/base/status_macros.h"

namespace pmukit::aie::trace::internal {
namespace {

using Kind = Frame::Kind;

// Reads a unit's packets in both modes until its first frame shows which is right.
class FirstFrame {
 public:
  void Read(const Packet& packet, Sender& sender) {
    const Reading timed = ReadWith(timed_, packet);
    const Reading untimed = ReadWith(untimed_, packet);
    if (IsStart(timed.first) || IsStart(untimed.first)) {
      const Frame& start = IsStart(timed.first) ? *timed.first : *untimed.first;
      sender.mode = IsStart(timed.first) ? Mode::kEventTime : Mode::kEventPc;
      sender.has_start = true;
      if (start.kind == Kind::kStart) sender.timer = start.value;
    } else if (timed.first == Frame{Kind::kUnassigned, 0, kExecutionStart}) {
      sender.mode = Mode::kExecution;
    } else if (timed.first && untimed.first) {
      sender.mode =
          untimed.addresses > 0 && untimed.faults == 0 ? Mode::kEventPc : Mode::kEventTime;
    }
  }

 private:
  struct Reading {
    std::optional<Frame> first;
    int addresses = 0;
    int faults = 0;
  };

  static bool IsStart(const std::optional<Frame>& frame) {
    return frame && (frame->kind == Kind::kStart || frame->kind == Kind::kRestart);
  }

  static Reading ReadWith(FrameDecoder& decoder, const Packet& packet) {
    Reading reading;
    decoder.Decode(packet, [&](const Frame& frame, uint64_t /*offset*/) {
      if (!reading.first && frame.kind != Kind::kFiller) reading.first = frame;
      reading.addresses += frame.kind == Kind::kEventsAtPc ? 1 : 0;
      reading.faults += frame.kind == Kind::kUnassigned ? 1 : 0;
    });
    return reading;
  }

  FrameDecoder timed_{Mode::kEventTime};
  FrameDecoder untimed_{Mode::kEventPc};
};

}  // namespace

absl::StatusOr<Survey> TakeSurvey(const Buffer& buffer, const Progress& progress) {
  Survey survey;
  UnitIndex index;
  std::vector<FirstFrame> first_frames;
  PacketScanner reader(buffer);
  while (const Packet* packet = reader.Next()) {
    survey.end_of_data = reader.offset();
    if (packet->state != Packet::State::kWhole) {
      survey.damaged_bytes += reader.offset() - packet->offset;
      if (!survey.first_damage) survey.first_damage = *packet;
      continue;
    }
    Pace(progress, reader, ++survey.whole_packets);
    const size_t number = index.Find(packet->header).value_or(survey.senders.size());
    if (number == UnitIndex::kMostUnits) {
      return absl::InvalidArgumentError(
          absl::StrCat(WordReader(buffer).Places({{packet->offset}}).front(),
                       ": more than the limit of ", number, " units"));
    }
    if (number == survey.senders.size()) {
      index.Add(packet->header, number);
      survey.senders.push_back({packet->header});
      first_frames.emplace_back();
    }
    if (!survey.senders[number].mode) first_frames[number].Read(*packet, survey.senders[number]);
  }
  PMUKIT_RETURN_IF_ERROR(reader.status());
  survey.bytes = reader.offset();
  return survey;
}

}  // namespace pmukit::aie::trace::internal
