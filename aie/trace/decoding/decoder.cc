#include "pmukit/aie/trace/decoding/decoder.h"

#include <algorithm>
#include <bit>

#include "absl/strings/str_cat.h"
#include "pmukit/aie/trace/decoding/frames.h"
#include "pmukit/aie/trace/decoding/wording.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/text/numbers.h"

namespace pmukit::aie::trace::internal {
namespace {

using pmukit::internal::Hex;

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

constexpr size_t kMostNotes = 20;

std::string Describe(Fault fault, uint64_t value) {
  switch (fault) {
    case Fault::kUnassignedByte:
      return absl::StrCat("unassigned byte ", Hex(value, 8),
                          ", or a malformed frame; the rest of its word is left out");
    case Fault::kRepeatOfNothing:
      return "a Repeat with no frame before it is left out";
    case Fault::kRepeatAfterSync:
      return "a Repeat follows a Sync, which no known capture has; it is taken to repeat the last "
             "events, so later times may be early";
    case Fault::kFramesAfterStop:
      return "frames follow a Stop without a new Start, and are left out";
    case Fault::kNoStart:
      return "frames come before any Start, so the beginning is missing; time counts from here";
    case Fault::kTimerOutOfOrder:
      break;
  }
  return absl::StrCat("a restart's timer, ", value,
                      ", does not fit the time so far, so its gap counts as 0 cycles");
}

std::string Describe(const Packet& packet) {
  const uint32_t word = packet.header.raw();
  if (packet.state == Packet::State::kCut)
    return "a cut packet, with fewer than 8 words, is left out";
  if (packet.state == Packet::State::kNoPacket) {
    return absl::StrCat("words from ", Hex(word, 32), " on make no packet, and are left out");
  }
  return absl::StrCat("header ", Hex(word, 32), " has ",
                      std::popcount(word) % 2 == 0 ? "bad parity" : "spare bits set",
                      ", so its packet is left out");
}

// Whether its header is good but for one bit at most. If not, it may have been any unit's.
bool NamesItsSender(const Packet& packet) {
  const uint32_t word = packet.header.raw();
  for (int bit = 0; bit < 32 && packet.state == Packet::State::kBadHeader; ++bit) {
    if (IsHeader(word ^ uint32_t{1} << bit)) return true;
  }
  return IsHeader(word);
}

}  // namespace

std::vector<Region> RegionsOf(const std::optional<Design>& design) {
  std::vector<Region> regions;
  for (size_t i = 0; design && i < design->slices.size(); ++i) {
    const Slice& slice = design->slices[i];
    const uint64_t start = std::max(slice.start, regions.empty() ? 0 : regions.back().end);
    regions.push_back({start});
    regions.push_back({std::max(start, slice.end), i, slice.is_chosen});
  }
  regions.push_back({Slice::kToEnd});
  return regions;
}

void UnitIndex::Enter(std::optional<size_t> slice) {
  for (const auto& [header, its_slice] : units_) entries_[KeyOf(header)] = 0;
  for (size_t i = 0; i < units_.size(); ++i) {
    if (units_[i].second == slice) entries_[KeyOf(units_[i].first)] = i + 1;
  }
}

bool Enter(const Region& region, PacketScanner& reader, UnitIndex& index) {
  reader.StopAt(region.end);
  index.Enter(region.slice);
  while (!region.is_read && reader.Next() != nullptr) {
  }
  return region.is_read;
}

absl::StatusOr<Survey> TakeSurvey(const Buffer& buffer, std::span<const Region> regions,
                                  const Progress& progress) {
  Survey survey;
  UnitIndex index;
  std::vector<FirstFrame> first_frames;
  PacketScanner reader(buffer);
  uint64_t end_of_data = 0;
  for (const Region& region : regions) {
    if (!Enter(region, reader, index)) continue;
    while (const Packet* packet = reader.Next()) {
      end_of_data = reader.offset();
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
        index.Add(packet->header, region.slice);
        survey.senders.push_back({packet->header, region.slice});
        first_frames.emplace_back();
      }
      if (!survey.senders[number].mode) first_frames[number].Read(*packet, survey.senders[number]);
    }
    survey.looks_full |= region.slice && end_of_data == region.end;
  }
  PMUKIT_RETURN_IF_ERROR(reader.status());
  survey.bytes = reader.offset();
  survey.looks_full |= end_of_data == survey.bytes && survey.bytes % 1024 == 0;
  return survey;
}

Decoder::Decoder(const Trace& trace) : trace_(trace), losses_told_(trace.units().size()) {
  for (const Unit& unit : trace.units()) {
    index_.Add(unit.header, unit.slice);
    decoders_.emplace_back(unit.mode, unit.setup && unit.setup->start_resets_timer);
  }
}

// Zeros that run on into the unused part of the buffer were never written: the hardware would send
// a Repeat for so many equal frames.
const Packet* Decoder::CutIfUnstopped(const Packet& packet) {
  const auto is_stop = [](uint32_t word) {
    return kTimedShapes[word >> 24].kind == Frame::Kind::kStop;
  };
  if (packet.state != Packet::State::kWhole || std::ranges::any_of(packet.payload, is_stop))
    return &packet;
  cut_ = packet;
  cut_.state = Packet::State::kCut;
  return &cut_;
}

// A header that differs from a unit's in one bit is taken to be that unit's.
std::optional<size_t> Decoder::OwnerOf(const Packet& packet) const {
  const uint32_t word = packet.header.raw();
  if (IsHeader(word)) return index_.Find(packet.header);
  if (packet.state != Packet::State::kBadHeader) return std::nullopt;
  for (int bit = 31; bit >= 0; --bit) {
    const PacketHeader mended(word ^ uint32_t{1} << bit);
    const std::optional<size_t> unit = index_.Find(mended);
    if (unit && trace_.units()[*unit].header == mended) return unit;
  }
  return std::nullopt;
}

std::optional<size_t> Decoder::Blame(const Packet& packet) {
  const std::optional<size_t> unit = OwnerOf(packet);
  if (!unit && !NamesItsSender(packet)) ++unowned_losses_;
  if (std::string* const text = Keep(packet.offset)) {
    *text = absl::StrCat(unit ? NameOf(trace_.units()[*unit]) + ": " : "", Describe(packet));
  }
  return unit;
}

void Decoder::Report(size_t unit, Fault fault, uint64_t offset, uint64_t value) {
  if (std::string* const text = Keep(offset)) {
    *text = absl::StrCat(NameOf(trace_.units()[unit]), ": ", Describe(fault, value));
  }
}

std::string* Decoder::Keep(uint64_t offset) {
  ++fault_count_;
  if (notes_.size() == kMostNotes) {
    if (offset >= notes_.back().offset) return nullptr;
    notes_.pop_back();
  }
  return &notes_.insert(std::ranges::upper_bound(notes_, offset, {}, &Note::offset), {offset, ""})
              ->text;
}

std::vector<std::string> Decoder::Warnings() const {
  std::vector<std::string> warnings = trace_.warnings();
  std::vector<uint64_t> offsets;
  offsets.reserve(notes_.size());
  for (const Note& note : notes_) offsets.push_back(note.offset);
  const std::vector<std::string> places = WordReader(trace_.buffer()).Places(offsets);
  for (size_t i = 0; i < places.size(); ++i) {
    warnings.push_back(absl::StrCat(places[i], ": ", notes_[i].text));
  }
  if (fault_count_ > notes_.size()) {
    warnings.push_back(absl::StrCat(trace_.buffer().name(), ": ",
                                    Counted(fault_count_ - notes_.size(), "more fault"),
                                    " not shown"));
  }

  std::vector<std::string> restarted;
  std::vector<std::string> unstopped;
  std::vector<std::string> rerun;
  for (size_t i = 0; i < decoders_.size(); ++i) {
    const Course course = CourseOf(i);
    const Unit& unit = trace_.units()[i];
    const std::string name = NameOf(unit);
    if (course.restarts > 0) {
      restarted.push_back(absl::StrCat(name, " (", Counted(course.restarts, "restart"),
                                       unit.mode == Mode::kEventTime
                                           ? ", " + Counted(course.lost_cycles, "cycle") + " lost"
                                           : "",
                                       ")"));
    }
    if (course.missing_stops > 0) unstopped.push_back(name);
    if (course.runs > 1) rerun.push_back(absl::StrCat(name, " (", course.runs, " runs)"));
  }
  const auto warn = [&](std::string_view what, std::span<const std::string> units,
                        std::string_view advice) {
    if (!units.empty()) warnings.push_back(absl::StrCat(what, ": ", Listed(units), ". ", advice));
  };
  warn("these units restarted, probably after an overrun", restarted,
       "Events in the gaps are missing; trace fewer units, or rarer events");
  warn("these units have no Stop, so their trace is cut short", unstopped,
       trace_.looks_full_
           ? "The buffer is full; make it larger"
           : "The buffer filled, no stop event came, or a last packet still waited for its burst");
  warn("these units were started more than once", rerun, "Their runs are added up");
  return warnings;
}

}  // namespace pmukit::aie::trace::internal
