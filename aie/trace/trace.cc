#include "pmukit/aie/trace/trace.h"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <map>
#include <optional>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "pmukit/aie/trace/arrays.h"
#include "pmukit/aie/trace/decoder.h"
#include "pmukit/aie/trace/design.h"
#include "pmukit/aie/trace/unit.h"
#include "pmukit/aie/trace/wording.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/text/numbers.h"

namespace pmukit::aie::trace {
namespace {

using internal::Listed;
using internal::Sender;
using internal::Survey;

// Lines the units of a trace up with those of a design, and with each other.

// Far more than a broadcast takes to cross an array, and far less than timers differ by if they
// were zeroed at different times.
constexpr uint64_t kCloseCycles = 10'000;

bool HasType(const UnitSetup& setup, const Unit& unit) {
  return setup.packet_type == static_cast<int>(unit.header.Get<"Type">());
}

// Only a core's tile has two units, so elsewhere the row decides.
bool Fits(const UnitSetup& setup, const Unit& unit) {
  return setup.tile.row == unit.tile.row && (setup.module == unit.module || HasType(setup, unit));
}

// By the conventions for packet types, and by the row if the array is known.
Module ModuleOf(PacketHeader header, const std::optional<Array>& array) {
  const int row = static_cast<int>(header.Get<"Row">());
  if (row == 0) return Module::kInterface;
  if (header.Get<"Type">() == 1 && !(array && row < array->first_core_row)) return Module::kMemory;
  const bool is_memory_tile = header.Get<"Type">() == 3 || (array && row < array->first_core_row);
  return is_memory_tile ? Module::kMemoryTile : Module::kCore;
}

// The shifts under which the design has the most units, the likeliest first. None if it has none.
std::vector<int> BestShifts(std::span<const Unit> units, const Design& design) {
  std::map<int, std::pair<int, int>> scores;  // Units that fit, and those with the same id.
  for (const Unit& unit : units) {
    std::map<int, bool> same_ids;
    for (const UnitSetup& setup : design.units) {
      if (!Fits(setup, unit)) continue;
      same_ids[unit.tile.column - setup.tile.column] |=
          setup.packet_id == static_cast<int>(unit.header.Get<"Id">());
    }
    for (const auto& [shift, same_id] : same_ids) {
      ++scores[shift].first;
      scores[shift].second += same_id ? 1 : 0;
    }
  }
  // A partition cannot begin left of the array, so a negative shift must fit better to count.
  const auto rank = [&](int shift) { return std::pair(scores[shift], shift >= 0); };
  std::vector<int> best;
  for (const auto& [shift, score] : scores) {
    if (!best.empty() && rank(shift) > rank(best.front())) best.clear();
    if (best.empty() || rank(shift) == rank(best.front())) best.push_back(shift);
  }
  // Column 0 of npu1 has no DMA at its interface, so partitions begin at 1.
  const int usual =
      design.array.device == Device::kAie2 && design.array.first_core_row == 2 ? 1 : 0;
  std::ranges::stable_sort(best, {}, [&](int shift) { return std::abs(shift - usual); });
  return best;
}

// The design's unit that sent these packets, or null.
const UnitSetup* SetupOf(const Unit& unit, const Design& design, int shift) {
  const auto rank = [&](const UnitSetup& setup) {
    return std::pair(HasType(setup, unit), setup.module == unit.module);
  };
  const UnitSetup* best = nullptr;
  for (const UnitSetup& setup : design.units) {
    if (setup.tile.column + shift != unit.tile.column || !Fits(setup, unit)) continue;
    if (best == nullptr || rank(setup) > rank(*best)) best = &setup;
  }
  return best;
}

// Gives a start to the largest group of units whose first timers are close.
void Align(std::span<Unit> units, std::span<const std::optional<uint64_t>> timers) {
  std::vector<uint64_t> sorted;
  for (const std::optional<uint64_t>& timer : timers) {
    if (timer) sorted.push_back(*timer);
  }
  std::ranges::sort(sorted);
  uint64_t first = 0;
  ptrdiff_t most = 0;
  for (auto from = sorted.begin(); from != sorted.end(); ++from) {
    const ptrdiff_t count = std::upper_bound(from, sorted.end(), *from + kCloseCycles) - from;
    if (count > most) std::tie(first, most) = std::pair(*from, count);
  }
  for (size_t i = 0; i < units.size(); ++i) {
    if (timers[i] && *timers[i] - first <= kCloseCycles) units[i].start = *timers[i] - first;
  }
}

// The design's errors, as causes.
std::string ErrorsOf(const std::optional<Design>& design) {
  std::vector<std::string> errors;
  if (!design) return "";
  for (const Finding& finding : design->findings) {
    if (finding.severity != Finding::Severity::kError) continue;
    errors.push_back(absl::StrCat(finding.file, ":", finding.line, ": ", finding.message));
  }
  return errors.empty() ? "" : absl::StrCat(". The design has errors: ", Listed(errors));
}

absl::Status RefuseIfNoTrace(const Buffer& buffer, const Survey& survey,
                             const std::optional<Design>& design) {
  const bool has_start = std::ranges::any_of(survey.senders, &Sender::has_start);
  const uint64_t good_bytes = survey.whole_packets * Packet::kWords * 4;
  if (has_start || (good_bytes > 0 && good_bytes >= 8 * survey.damaged_bytes))
    return absl::OkStatus();
  if (!survey.first_damage) {
    return absl::InvalidArgumentError(absl::StrCat(
        buffer.name(), ": the trace is empty", survey.bytes == 0 ? "" : ": every word is zero",
        ". Likely causes: nothing raised the start event; the units' packets are not routed to an "
        "interface DMA; the host read another buffer or offset, or read it before the run ended; "
        "or too few events came to fill a burst of 64 bytes, and no stop event flushed them",
        ErrorsOf(design)));
  }
  const Packet& damage = *survey.first_damage;
  const std::string place = internal::WordReader(buffer).Places({{damage.offset}}).front();
  if (damage.state == Packet::State::kCut && good_bytes == 0) {
    return absl::InvalidArgumentError(place + ": the only packet is cut short");
  }
  const uint32_t word = damage.header.raw();
  return absl::InvalidArgumentError(absl::StrCat(
      place, ": this is no trace: ", pmukit::internal::Hex(word, 32),
      " starts no packet of 8 words, by its parity, its spare bits or what follows. ",
      IsHeader(__builtin_bswap32(word))
          ? "Its bytes seem to be in reverse order"
          : "The file may hold other data, or the route may drop headers (keep_pkt_header)"));
}

std::optional<Array> ArrayOf(const std::optional<Design>& design) {
  return design ? std::optional(design->array) : std::nullopt;
}

}  // namespace

Trace::Trace(Buffer buffer, TraceOptions options)
    : buffer_(std::move(buffer)), options_(std::move(options)) {}

absl::StatusOr<Trace> Trace::Open(Input input, TraceOptions options) {
  if (options.clock_mhz && !(*options.clock_mhz >= 1 && *options.clock_mhz <= 100000)) {
    return absl::InvalidArgumentError("the clock must be from 1 to 100000 MHz");
  }
  if (const int shift = options.column_shift.value_or(0); shift < -127 || shift > 127) {
    return absl::InvalidArgumentError("the column shift must be from -127 to 127");
  }
  if (options.device) PMUKIT_RETURN_IF_ERROR(internal::CheckArray(Array::Usual(*options.device)));
  PMUKIT_ASSIGN_OR_RETURN(Buffer buffer, Buffer::Open(std::move(input)));
  PMUKIT_ASSIGN_OR_RETURN(const Survey survey, internal::TakeSurvey(buffer, options.progress));
  PMUKIT_RETURN_IF_ERROR(RefuseIfNoTrace(buffer, survey, options.design));

  Trace trace(std::move(buffer), std::move(options));
  trace.looks_full_ = survey.end_of_data == survey.bytes && survey.bytes % 1024 == 0;
  std::vector<std::optional<uint64_t>> timers;
  for (const Sender& sender : survey.senders) {
    const PacketHeader header = sender.header;
    trace.units_.push_back(
        {.tile = {static_cast<int>(header.Get<"Column">()), static_cast<int>(header.Get<"Row">())},
         .module = ModuleOf(header, ArrayOf(trace.options_.design)),
         .header = header});
    timers.push_back(sender.timer);
  }
  Align(trace.units_, timers);
  if (trace.options_.design) trace.MatchDesign();
  for (size_t i = 0; i < survey.senders.size(); ++i) {
    trace.ChooseMode(trace.units_[i], survey.senders[i].mode, survey.senders[i].has_start);
  }
  PMUKIT_RETURN_IF_ERROR(trace.DropExecutionUnits());
  std::ranges::stable_sort(trace.units_, {},
                           [](const Unit& unit) { return std::pair(unit.tile, unit.module); });

  std::vector<std::string> unaligned;
  for (const Unit& unit : trace.units_) {
    if (!unit.start && unit.mode == Mode::kEventTime) unaligned.push_back(NameOf(unit));
  }
  if (!unaligned.empty() && trace.units_.size() > 1) {
    trace.warnings_.push_back(
        "these units have no first timer close to the others', so a timeline starts them at 0: " +
        Listed(unaligned));
  }
  return trace;
}

void Trace::MatchDesign() {
  const Design& design = *options_.design;
  warnings_ = design.warnings;
  const std::vector<int> shifts =
      options_.column_shift ? std::vector{*options_.column_shift} : BestShifts(units_, design);
  if (!shifts.empty()) column_shift_ = shifts.front();
  if (shifts.size() > 1) {
    warnings_.push_back(absl::StrCat("the column shifts ", absl::StrJoin(shifts, ", "),
                                     " fit equally well; ", shifts.front(),
                                     " was taken, and --column-shift gives another"));
  }
  const int shift = column_shift_.value_or(0);
  std::vector<bool> has_sent(design.units.size());
  std::vector<std::string> strangers;
  for (Unit& unit : units_) {
    if (const UnitSetup* const setup = SetupOf(unit, design, shift)) {
      unit.setup = *setup;
      unit.module = setup->module;
      has_sent[setup - design.units.data()] = true;
    } else {
      strangers.push_back(NameOf(unit));
    }
  }
  if (!strangers.empty()) {
    warnings_.push_back(absl::StrCat(design.name, " does not set up these units",
                                     column_shift_ ? absl::StrCat(" at column shift ", shift) : "",
                                     ", so their positions have no names: ", Listed(strangers)));
  }
  std::vector<std::string> silent;
  for (size_t i = 0; i < design.units.size(); ++i) {
    if (has_sent[i]) continue;
    UnitSetup& setup = silent_units_.emplace_back(design.units[i]);
    setup.tile.column += shift;
    silent.push_back(internal::UnitName(setup.tile, setup.module));
  }
  if (silent.empty()) return;
  warnings_.push_back(
      absl::StrCat("these units are configured but sent nothing: ", Listed(silent),
                   ". They may lack a start event or a route, or the buffer may have filled first",
                   ErrorsOf(design)));
}

// The trace's own Start is believed over the design, unless that asks for execution mode.
void Trace::ChooseMode(Unit& unit, std::optional<Mode> seen, bool has_start) {
  const Mode asked = unit.setup ? unit.setup->mode : seen.value_or(Mode::kEventTime);
  const bool is_core = unit.module == Module::kCore;
  if (is_core && (asked == Mode::kExecution || seen == Mode::kExecution)) {
    unit.mode = Mode::kExecution;
  } else if (has_start) {
    unit.mode = *seen;
  } else if (is_core) {
    unit.mode = asked;
  }
  if (unit.setup && asked != unit.mode && unit.mode != Mode::kExecution) {
    warnings_.push_back(absl::StrCat(NameOf(unit), " is in ", NameOf(unit.mode),
                                     " mode, but the design asks for ", NameOf(asked),
                                     "; it may not be this trace's design"));
  }
}

absl::Status Trace::DropExecutionUnits() {
  std::vector<std::string> names;
  for (const Unit& unit : units_) {
    if (unit.mode == Mode::kExecution) names.push_back(NameOf(unit));
  }
  if (names.empty()) return absl::OkStatus();
  std::erase_if(units_, [](const Unit& unit) { return unit.mode == Mode::kExecution; });
  warnings_.push_back(absl::StrCat(
      buffer_.name(), ": execution mode has no public description, so these units are refused: ",
      Listed(names), ". Trace them in event-time or event-PC mode"));
  return units_.empty() ? absl::InvalidArgumentError(warnings_.back()) : absl::OkStatus();
}

std::optional<Device> Trace::device() const {
  return options_.design ? options_.design->array.device : options_.device;
}

double Trace::clock_mhz() const {
  return options_.clock_mhz.value_or(internal::UsualClockOf(device().value_or(Device::kAie2)));
}

}  // namespace pmukit::aie::trace
