#include "pmukit/ebb/catalog.h"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/text/names.h"
#include "pmukit/common/text/numbers.h"
#include "pmukit/common/text/quote.h"
#include "pmukit/common/text/spaces.h"
#include "pmukit/ebb/family.h"
#include "pmukit/ebb/generic_events.h"

namespace pmukit::ebb {
namespace {

using pmukit::internal::FindName;
using pmukit::internal::ParseNumber;
using pmukit::internal::Quoted;
using pmukit::internal::SameName;
using pmukit::internal::Trim;

struct CommonEvent {
  std::string_view name;
  std::array<uint32_t, 3> codes;  // By CPU; 0 where it has no such event.
  std::string_view description;
};

// The PM_ names and their codes are those of perf's lists.
constexpr CommonEvent kCommonEvents[] = {
    {"run-cycles", {0x600f4, 0x600f4, 0x600f4}, "Cycles while not idle, on PMC6"},
    {"run-instructions", {0x500fa, 0x500fa, 0x500fa}, "Instructions while not idle, on PMC5"},
    {"PM_CYC", {0x1e, 0x1e, 0x100f0}, "Cycles"},
    {"PM_RUN_CYC", {0x600f4, 0x200f4, 0x200f4}, "Cycles while not idle"},
    {"PM_INST_CMPL", {0x2, 0x2, 0x100fe}, "Completed instructions"},
    {"PM_RUN_INST_CMPL", {0x500fa, 0x400fa, 0x500fa}, "Instructions while not idle"},
    {"PM_INST_DISP", {0x200f2, 0x200f2, 0x200f2}, "Dispatched instructions"},
    {"PM_1PLUS_PPC_CMPL", {0x100f2, 0x100f2, 0x100f2}, "Cycles in which something completed"},
    {"PM_CMPLU_STALL", {0x4000a, 0x1e054, 0}, "Cycles in which completion stalled"},
    {"PM_EXEC_STALL", {0, 0, 0x30008}, "Cycles in which the oldest instruction was executing"},
    {"PM_FLUSH", {0x400f8, 0x400f8, 0x400f8}, "Pipeline flushes"},
    {"PM_BR_CMPL", {0x40060, 0x4d05e, 0x4d05e}, "Completed branches"},
    {"PM_BR_TAKEN_CMPL", {0x200fa, 0x200fa, 0x200fa}, "Taken branches"},
    {"PM_BR_MPRED_CMPL", {0x400f6, 0x400f6, 0x400f6}, "Mispredicted branches"},
    {"PM_LD_REF_L1", {0x100ee, 0x100fc, 0x100fc}, "Loads that looked in L1"},
    {"PM_LD_MISS_L1", {0x3e054, 0x3e054, 0x3e054}, "Loads that missed L1"},
    {"PM_ST_CMPL", {0x20016, 0x200f0, 0x200f0}, "Completed stores"},
    {"PM_ST_MISS_L1", {0x300f0, 0x300f0, 0x300f0}, "Stores that missed L1"},
    {"PM_L1_ICACHE_MISS", {0x200fd, 0x200fd, 0x200fd}, "Fetches that missed L1"},
    {"PM_DATA_FROM_L2MISS", {0x200fe, 0x200fe, 0x200fe}, "Loads that missed L2"},
    {"PM_DATA_FROM_L3MISS", {0x300fe, 0x300fe, 0x300fe}, "Loads that missed L3"},
    {"PM_INST_FROM_L3MISS", {0x300fa, 0x300fa, 0x300fa}, "Fetches that missed L3"},
    {"PM_DATA_FROM_MEMORY", {0x2c04c, 0x400fe, 0x400fe}, "Loads served by memory"},
    {"PM_DTLB_MISS", {0x300fc, 0x300fc, 0x300fc}, "Data TLB misses"},
    {"PM_ITLB_MISS", {0x400fc, 0x400fc, 0x400fc}, "Instruction TLB misses"},
    {"PM_FLOP", {0x100f4, 0, 0}, "Floating-point operations"},
    {"PM_FLOP_CMPL", {0, 0x4505e, 0x100f4}, "Floating-point operations"},
    {"PM_MRK_INST_CMPL", {0x401e0, 0x401e0, 0x401e0}, "Sampled instructions that completed"},
    {"PM_MRK_LD_MISS_L1", {0x201e2, 0x201e2, 0x201e2}, "Sampled loads that missed L1"},
    {"PM_MRK_DATA_FROM_L3MISS", {0x201e4, 0x201e4, 0x201e4}, "Sampled loads that missed L3"},
    {"PM_MRK_BR_MPRED_CMPL",
     {0x301e4, 0x301e4, 0x301e4},
     "Sampled branches that were mispredicted"},
};

bool IsPerfRawCode(std::string_view text) {
  return text.size() > 1 && text[0] == 'r' &&
         std::ranges::all_of(text.substr(1), absl::ascii_isxdigit);
}

absl::StatusOr<uint64_t> ParseCode(std::string_view text) {
  return IsPerfRawCode(text) ? ParseNumber(absl::StrCat("0x", text.substr(1))) : ParseNumber(text);
}

absl::StatusOr<Event> ParseEventWith(std::string_view text, auto parse_code) {
  const size_t slash = text.find('/');
  Event event;
  PMUKIT_ASSIGN_OR_RETURN(event.code, parse_code(Trim(text.substr(0, slash))));
  if (slash == std::string_view::npos) return event;
  PMUKIT_ASSIGN_OR_RETURN(event.config1, ParseNumber(text.substr(slash + 1)));
  return event;
}

}  // namespace

Catalog::Catalog(Cpu cpu, std::vector<NamedEvent> more) : cpu_(cpu) {
  const auto add = [&](std::string_view name, uint64_t code, std::string_view description) {
    const auto replaces = [&](const NamedEvent& own) { return SameName(own.name, name); };
    if (code == 0 || std::ranges::any_of(more, replaces)) return;
    events_.push_back({std::string(name), code, std::string(description)});
  };
  for (const internal::GenericEvent& generic : internal::GenericEvents()) {
    add(generic.name, generic.code(cpu), generic.description);
  }
  for (const CommonEvent& common : kCommonEvents) {
    add(common.name, common.codes[static_cast<size_t>(cpu)], common.description);
  }
  std::ranges::move(more, std::back_inserter(events_));
  for (const NamedEvent& event : events_) names_.push_back(event.name);
}

absl::StatusOr<uint64_t> Catalog::CodeOf(std::string_view name) const {
  absl::StatusOr<size_t> index = FindName("event", name, names_);
  if (const std::optional<std::string> generic = internal::GenericName(name);
      generic && absl::IsNotFound(index.status())) {
    index = FindName("event", *generic, names_);
    if (absl::IsNotFound(index.status())) {
      return absl::NotFoundError(absl::StrCat("Linux gives perf's generic event ", Quoted(*generic),
                                              " no code on ", NameOf(cpu_)));
    }
  }
  PMUKIT_RETURN_IF_ERROR(index.status());
  return events_[*index].code;
}

absl::StatusOr<Counter> Catalog::ParseCounter(std::string_view text) const {
  const auto code_of = [&](std::string_view word) -> absl::StatusOr<uint64_t> {
    if (IsPerfRawCode(word) || (!word.empty() && absl::ascii_isdigit(word[0]))) {
      return ParseCode(word);
    }
    return CodeOf(word);
  };
  const size_t colon = text.find(':');
  Counter counter;
  PMUKIT_ASSIGN_OR_RETURN(counter.event, ParseEventWith(text.substr(0, colon), code_of));
  if (colon == std::string_view::npos) return counter;
  const std::string_view period = Trim(text.substr(colon + 1));
  if (!period.empty() && std::ranges::all_of(period, absl::ascii_isalpha)) {
    return absl::InvalidArgumentError(absl::StrCat("a period must follow the colon, not ",
                                                   Quoted(period),
                                                   "; perf's modifiers are not taken"));
  }
  PMUKIT_ASSIGN_OR_RETURN(const uint64_t events, ParseNumber(period));
  PMUKIT_ASSIGN_OR_RETURN(counter.period, CheckedPeriod(events));
  return counter;
}

absl::StatusOr<Event> ParseEvent(std::string_view text) { return ParseEventWith(text, ParseCode); }

absl::StatusOr<Period> CheckedPeriod(uint64_t events) {
  if (const std::optional<Period> period = Period::Of(events)) return *period;
  return absl::InvalidArgumentError(
      absl::StrCat("a period is 1 to 2147483648 (2^31) events, not ", events));
}

}  // namespace pmukit::ebb
