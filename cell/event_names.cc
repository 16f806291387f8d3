#include "pmukit/cell/event_names.h"

#include <algorithm>
#include <functional>
#include <optional>
#include <set>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "pmukit/cell/group.h"
#include "pmukit/cell/misnomers.h"
#include "pmukit/cell/registers.h"
#include "pmukit/cell/signal.h"
#include "pmukit/cell/unit_mask.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/text/names.h"
#include "pmukit/common/text/numbers.h"
#include "pmukit/common/text/quote.h"
#include "pmukit/common/text/spaces.h"

namespace pmukit::cell {
namespace {

using pmukit::internal::ParseNumber;
using pmukit::internal::Quoted;
using pmukit::internal::SameName;
using pmukit::internal::Trim;

constexpr uint32_t kUsualMinimum = 10'000;
constexpr size_t kMostCandidates = 16;

// OProfile's, which keep interrupts from swamping the machine.
uint32_t MinimumOf(uint32_t signal) {
  if (signal == kCycles) return 100'000;
  return signal == kSpuCycles ? 60'000 : kUsualMinimum;
}

absl::Status Error(const auto&... parts) {
  return absl::InvalidArgumentError(absl::StrCat(parts...));
}

bool HasName(const EventNames::Entry& entry, std::string_view name, auto same) {
  const std::string_view names[] = {entry.name, entry.other_name,
                                    internal::WrongName(entry.number, entry.name)};
  return std::ranges::any_of(names,
                             [&](std::string_view own) { return !own.empty() && same(own, name); });
}

// Whether the wrong name of another signal is a right name of this one.
bool RightlyHas(const EventNames::Entry& entry, const internal::Misnomer& misnomer) {
  return entry.number != misnomer.number &&
         (entry.name == misnomer.wrong || entry.other_name == misnomer.wrong) &&
         internal::RightName(entry.number, misnomer.wrong) == misnomer.wrong;
}

// A signal loses its wrong name to one that rightly has it.
std::vector<size_t> WithoutMisnamed(std::span<const EventNames::Entry> entries,
                                    std::vector<size_t> found, std::string_view name) {
  for (const internal::Misnomer& misnomer : internal::kMisnomers) {
    if (SameName(misnomer.wrong, name) &&
        std::ranges::any_of(found, [&](size_t i) { return RightlyHas(entries[i], misnomer); })) {
      std::erase_if(found, [&](size_t i) { return entries[i].number == misnomer.number; });
    }
  }
  return found;
}

absl::StatusOr<uint32_t> ParseCount(std::string_view text, const EventNames::Entry& entry,
                                    Width width) {
  if (text.empty()) return 0;
  PMUKIT_ASSIGN_OR_RETURN(const uint64_t count, ParseNumber(text));
  if (entry.number == kSpuCycles) width = Width::k32;
  // The minimum of CYCLES would not fit 16 bits.
  const uint32_t minimum =
      std::max(1U, entry.minimum > LargestCountOf(width) ? kUsualMinimum : entry.minimum);
  if (count < minimum) {
    return Error("the count is below the minimum of ", minimum,
                 "; leave it empty to count without interrupts");
  }
  if (count > LargestCountOf(width)) {
    return Error("the count is above ", LargestCountOf(width), ", the most that a counter holds");
  }
  return static_cast<uint32_t>(count);
}

absl::StatusOr<CountMode> ParseMode(std::string_view kernel, std::string_view user) {
  for (const std::string_view flag : {kernel, user}) {
    if (!flag.empty() && flag != "0" && flag != "1") {
      return Error("kernel and user are 0 or 1, not ", Quoted(flag));
    }
  }
  if (kernel == "0") return user == "0" ? CountMode::kHypervisor : CountMode::kProblem;
  return user == "0" ? CountMode::kSupervisor : CountMode::kAll;
}

}  // namespace

EventNames::EventNames() {
  for (const Signal& signal : AllSignals()) {
    entries_.push_back({signal.number, signal.name(), signal.libpfm_name, MinimumOf(signal.number),
                        signal.description});
  }
}

EventNames::EventNames(const oprofile::Catalog& catalog) : catalog_(&catalog) {
  is_cell_ = std::ranges::all_of(catalog.events, [](const oprofile::Event& event) {
    return GroupOf(event.number) != nullptr ||
           (FindSignal(event.number) != nullptr &&
            SameName(event.name, FindSignal(event.number)->name()));
  });
  for (const oprofile::Event& event : catalog.events) {
    const Signal* const signal = is_cell_ ? FindSignal(event.number) : nullptr;
    entries_.push_back(
        {event.number,
         is_cell_ ? internal::RightName(event.number, event.name) : std::string_view(event.name),
         signal == nullptr ? "" : signal->libpfm_name, event.minimum, event.description});
  }
}

absl::StatusOr<std::vector<size_t>> EventNames::Candidates(std::string_view text) const {
  const std::pair<std::string_view, std::string_view> parts =
      absl::StrSplit(text, absl::MaxSplits('@', 1));
  const std::string_view name = Trim(parts.first);
  std::optional<uint64_t> group;
  if (parts.first.size() < text.size()) {
    PMUKIT_ASSIGN_OR_RETURN(group, ParseNumber(parts.second));
  }
  std::vector<size_t> found;
  const auto seek = [&](auto matches) {
    for (size_t i = 0; i < entries_.size(); ++i) {
      if (matches(entries_[i]) && (!group || entries_[i].number / 100 == *group)) {
        found.push_back(i);
      }
    }
    return !found.empty();
  };
  const absl::StatusOr<uint64_t> number = ParseNumber(name);
  // libpfm numbers the clock 0.
  const uint64_t wanted =
      is_cell_ && number.ok() && *number == 0 ? kCycles : number.value_or(UINT64_MAX);
  if (seek([&](const Entry& entry) { return entry.number == wanted; })) return found;
  if (name.empty()) return Error("the event's name is missing");
  if (seek([&](const Entry& entry) { return HasName(entry, name, std::equal_to()); }) ||
      seek([&](const Entry& entry) { return HasName(entry, name, SameName); })) {
    return is_cell_ ? WithoutMisnamed(entries_, found, name) : found;
  }
  if (group) return Error("group ", *group, " has no event ", Quoted(name));
  if (number.ok()) return Error("no event has the number ", *number);
  std::set<std::string> names;
  for (const Entry& entry : entries_) {
    names.insert({std::string(entry.name), std::string(entry.other_name)});
  }
  names.erase("");
  return pmukit::internal::FindName("event", name, std::vector(names.begin(), names.end()))
      .status();
}

absl::StatusOr<size_t> EventNames::Find(std::string_view text) const {
  PMUKIT_ASSIGN_OR_RETURN(const std::vector<size_t> found, Candidates(text));
  // On a Cell, the number is the event. Elsewhere, masks tell events of one number apart.
  std::set<std::pair<uint32_t, std::string_view>> seen;
  std::vector<std::string> choices;
  for (const size_t index : found) {
    const Entry& entry = entries_[index];
    if (!seen.emplace(entry.number, is_cell_ ? "" : entry.name).second ||
        seen.size() > kMostCandidates) {
      continue;
    }
    choices.push_back(is_cell_ ? absl::StrCat(entry.number, " (group ", entry.number / 100, ": ",
                                              entry.description.substr(0, 60), ")")
                               : absl::StrCat(entry.name, " (", entry.number, ")"));
  }
  if (choices.size() == 1) return found.front();
  return Error("event ", Quoted(text), " is ambiguous: it could be ",
               absl::StrJoin(choices, ", or "), is_cell_ ? "; give its number" : "");
}

absl::StatusOr<Event> EventNames::EventOf(std::string_view spec, Width width) const {
  if (!is_cell_) {
    return Error("the catalogue has events that are no signals of a Cell, so it cannot be planned");
  }
  std::vector<std::string_view> fields = absl::StrSplit(spec, ':');
  if (fields.size() > 5) {
    return Error("expected EVENT:COUNT:MASK:KERNEL:USER, with no further field");
  }
  fields.resize(5);
  for (std::string_view& field : fields) field = Trim(field);
  PMUKIT_ASSIGN_OR_RETURN(const size_t index, Find(fields[0]));
  Event event = {.signal = entries_[index].number, .cycles = true};
  PMUKIT_ASSIGN_OR_RETURN(event.count, ParseCount(fields[1], entries_[index], width));
  PMUKIT_ASSIGN_OR_RETURN(event.mode, ParseMode(fields[3], fields[4]));
  if (GroupOf(event.signal) != nullptr) {
    const std::optional<oprofile::Mask> own =
        catalog_ == nullptr ? std::nullopt : catalog_->MaskOf(catalog_->events[index]);
    const uint32_t usual = own ? own->default_value : internal::DefaultMaskOf(event.signal);
    // A default leaves the word open. A catalogue's own may not make sense, but then another can be
    // given.
    const absl::Status status = internal::ApplyMask(pmukit::internal::Hex(usual), event);
    if (fields[2].empty() || !absl::ascii_isdigit(fields[2].front())) {
      PMUKIT_RETURN_IF_ERROR(status);
    }
    event.word.reset();
  }
  PMUKIT_RETURN_IF_ERROR(fields[2].empty() ? absl::OkStatus()
                                           : internal::ApplyMask(fields[2], event));
  return event;
}

absl::StatusOr<Event> EventNames::ParseSpec(std::string_view spec, Width width) const {
  absl::StatusOr<Event> event = EventOf(spec, width);
  if (event.ok()) return *event;
  return absl::Status(event.status().code(),
                      absl::StrCat(Quoted(spec), ": ", event.status().message()));
}

std::vector<std::string> internal::MisnomerWarnings(const EventNames& names,
                                                    std::string_view spec) {
  const std::string_view event = spec.substr(0, spec.find(':'));
  const std::string_view name = Trim(event.substr(0, event.find('@')));
  std::vector<std::string> warnings;
  for (const Misnomer& misnomer : kMisnomers) {
    if (!names.is_cell() || !SameName(misnomer.wrong, name)) continue;
    const absl::StatusOr<size_t> index = names.Find(event);
    if (!index.ok()) break;
    const EventNames::Entry& entry = names.entries()[*index];
    const std::string right = absl::StrCat(misnomer.right, " (", misnomer.number, ": ",
                                           FindSignal(misnomer.number)->description, ")");
    if (entry.number == misnomer.number) {
      warnings.push_back(absl::StrCat(Quoted(name), " is a mistaken name of ", right));
    } else if (RightlyHas(entry, misnomer)) {
      warnings.push_back(absl::StrCat(Quoted(name), " is taken for signal ", entry.number,
                                      ", though it is also a mistaken name of ", right));
    }
  }
  return warnings;
}

}  // namespace pmukit::cell
