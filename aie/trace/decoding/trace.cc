#include "pmukit/aie/trace/decoding/trace.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "pmukit/aie/trace/decoding/arrays.h"
#include "pmukit/aie/trace/decoding/channels.h"
#include "pmukit/aie/trace/decoding/decoder.h"
#include "pmukit/aie/trace/decoding/design.h"
#include "pmukit/aie/trace/decoding/matching.h"
#include "pmukit/aie/trace/decoding/unit.h"
#include "pmukit/aie/trace/decoding/wording.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/text/numbers.h"

namespace pmukit::aie::trace {
namespace {

using internal::Listed;
using internal::Sender;
using internal::Survey;

// Far more than a broadcast takes to cross an array, and far less than timers differ by if they
// were zeroed at different times.
constexpr uint64_t kCloseCycles = 10'000;

// By the conventions for packet types, and by the row if the array is known.
Module ModuleOf(PacketHeader header, const std::optional<Array>& array) {
  const int row = static_cast<int>(header.Get<"Row">());
  if (row == 0) return Module::kInterface;
  if (header.Get<"Type">() == 1 && !(array && row < array->first_core_row)) return Module::kMemory;
  const bool is_memory_tile = header.Get<"Type">() == 3 || (array && row < array->first_core_row);
  return is_memory_tile ? Module::kMemoryTile : Module::kCore;
}

// Gives a start to the largest group of these units whose first timers are close.
void Align(std::span<const size_t> numbers, std::span<const Sender> senders,
           std::span<Unit> units) {
  std::vector<uint64_t> sorted;
  for (const size_t i : numbers) {
    if (senders[i].timer) sorted.push_back(*senders[i].timer);
  }
  std::ranges::sort(sorted);
  uint64_t first = 0;
  ptrdiff_t most = 0;
  for (auto from = sorted.begin(); from != sorted.end(); ++from) {
    const ptrdiff_t count = std::upper_bound(from, sorted.end(), *from + kCloseCycles) - from;
    if (count > most) std::tie(first, most) = std::pair(*from, count);
  }
  for (const size_t i : numbers) {
    const std::optional<uint64_t>& timer = senders[i].timer;
    if (timer && *timer - first <= kCloseCycles) units[i].start = *timer - first;
  }
}

// Which slices were read, unless all were.
std::string ChosenSlices(const std::optional<Design>& design) {
  if (!design || std::ranges::all_of(design->slices, &Slice::is_chosen)) return "";
  std::vector<std::string> chosen;
  for (const Slice& slice : design->slices) {
    if (slice.is_chosen) chosen.push_back(absl::StrCat(slice.name, ", from byte ", slice.start));
  }
  return " in the slice of " + Listed(chosen);
}

absl::Status RefuseIfNoTrace(const Buffer& buffer, const Survey& survey,
                             const std::optional<Design>& design) {
  const bool has_start = std::ranges::any_of(survey.senders, &Sender::has_start);
  const uint64_t good_bytes = survey.whole_packets * Packet::kWords * 4;
  if (has_start || (good_bytes > 0 && good_bytes >= 8 * survey.damaged_bytes))
    return absl::OkStatus();
  if (!survey.first_damage) {
    return absl::InvalidArgumentError(absl::StrCat(
        buffer.name(), ": the trace is empty", ChosenSlices(design),
        survey.bytes == 0 ? "" : ": every word is zero",
        ". Likely causes: nothing raised the start event; the units' packets are not routed to an "
        "interface DMA; the host read another buffer or offset, or read it before the run ended; "
        "or too few events came to fill a burst of 64 bytes, and no stop event flushed them",
        design ? internal::ErrorsOf(*design) : ""));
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

}  // namespace

Trace::Trace(Buffer buffer, TraceOptions options)
    : buffer_(std::move(buffer)), options_(std::move(options)) {
  const Array clocked = array().value_or(Array::Usual(Device::kAie2));
  clock_mhz_ = options_.clock_mhz.value_or(aie::internal::RowOf(clocked).clock_mhz);
}

absl::StatusOr<Trace> Trace::Open(Input input, TraceOptions options) {
  if (options.clock_mhz && !(*options.clock_mhz >= 1 && *options.clock_mhz <= 100000)) {
    return absl::InvalidArgumentError("the clock must be from 1 to 100000 MHz");
  }
  if (const int shift = options.column_shift.value_or(0); shift < -127 || shift > 127) {
    return absl::InvalidArgumentError("the column shift must be from -127 to 127");
  }
  if (options.host_time_us && !(*options.host_time_us > 0 && *options.host_time_us <= 1e12)) {
    return absl::InvalidArgumentError("the host's time must be above 0, and at most 10^12 us");
  }
  if (options.device) PMUKIT_RETURN_IF_ERROR(internal::CheckArray(Array::Usual(*options.device)));
  if (options.array) PMUKIT_RETURN_IF_ERROR(internal::CheckArray(*options.array));
  PMUKIT_ASSIGN_OR_RETURN(Buffer buffer, Buffer::Open(std::move(input)));
  if (options.design)
    PMUKIT_RETURN_IF_ERROR(internal::FitSlicesToChannels(buffer, *options.design));
  PMUKIT_ASSIGN_OR_RETURN(
      const Survey survey,
      TakeSurvey(buffer, internal::RegionsOf(options.design), options.progress));
  PMUKIT_RETURN_IF_ERROR(RefuseIfNoTrace(buffer, survey, options.design));

  Trace trace(std::move(buffer), std::move(options));
  trace.looks_full_ = survey.looks_full;
  trace.AddUnits(survey.senders);
  PMUKIT_RETURN_IF_ERROR(trace.DropExecutionUnits());
  std::ranges::stable_sort(trace.units_, {}, [](const Unit& unit) {
    return std::tuple(unit.slice, unit.tile, unit.module);
  });

  std::vector<std::string> unaligned;
  for (const Unit& unit : trace.units_) {
    if (!unit.start && unit.mode == Mode::kEventTime &&
        std::ranges::count(trace.units_, unit.slice, &Unit::slice) > 1) {
      unaligned.push_back(NameOf(unit));
    }
  }
  if (!unaligned.empty()) {
    trace.warnings_.push_back(
        "these units have no first timer close to the others', so a timeline starts them at 0: " +
        Listed(unaligned));
  }
  return trace;
}

void Trace::AddUnits(std::span<const Sender> senders) {
  const std::optional<Design>& design = options_.design;
  std::map<std::optional<size_t>, std::vector<size_t>> by_slice;
  for (const Sender& sender : senders) {
    const PacketHeader header = sender.header;
    by_slice[sender.slice].push_back(units_.size());
    units_.push_back(
        {.tile = {static_cast<int>(header.Get<"Column">()), static_cast<int>(header.Get<"Row">())},
         .module = ModuleOf(header, design ? design->array : options_.array),
         .header = header,
         .slice = sender.slice,
         .slice_name = sender.slice ? design->slices[*sender.slice].name : ""});
  }
  for (const auto& [slice, numbers] : by_slice) Align(numbers, senders, units_);
  if (design) {
    internal::Match match = internal::MatchDesign(*design, options_.column_shift, units_);
    column_shift_ = match.column_shift;
    silent_units_ = std::move(match.silent_units);
    warnings_ = std::move(match.warnings);
  }
  for (size_t i = 0; i < senders.size(); ++i)
    ChooseMode(units_[i], senders[i].mode, senders[i].has_start);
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

std::optional<Array> Trace::array() const {
  if (options_.design) return options_.design->array;
  return options_.array || !options_.device ? options_.array : Array::Usual(*options_.device);
}

std::optional<Device> Trace::device() const {
  const std::optional<Array> known = array();
  return known ? std::optional(known->device) : std::nullopt;
}

}  // namespace pmukit::aie::trace
