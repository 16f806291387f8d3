#include "pmukit/ebb/catalog.h"

#include <algorithm>
#include <array>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/text/names.h"
#include "pmukit/common/text/numbers.h"
#include "pmukit/common/text/quote.h"
#include "pmukit/common/text/spaces.h"

namespace pmukit::ebb {
namespace {

using pmukit::internal::ParseNumber;
using pmukit::internal::Trim;

struct CommonEvent {
  std::string_view name;
  std::array<uint32_t, 3> codes;  // By CPU; 0 where it has no such event.
  std::string_view description;
};

// The PM_ names and their codes are those of perf's lists.
constexpr CommonEvent kCommonEvents[] = {
    {"cycles", {0x1e, 0x1e, 0x1e}, "Cycles, on any of PMC1 to PMC4"},
    {"instructions", {0x2, 0x2, 0x2}, "Completed instructions, on any of PMC1 to PMC4"},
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

Catalog::Catalog(Cpu cpu, std::vector<NamedEvent> more) {
  for (const CommonEvent& common : kCommonEvents) {
    const uint32_t code = common.codes[static_cast<size_t>(cpu)];
    if (code == 0 || std::ranges::find(more, common.name, &NamedEvent::name) != more.end()) {
      continue;
    }
    events_.push_back({std::string(common.name), code, std::string(common.description)});
  }
  std::ranges::move(more, std::back_inserter(events_));
  for (const NamedEvent& event : events_) names_.push_back(event.name);
}

absl::StatusOr<Counter> Catalog::ParseCounter(std::string_view text) const {
  const auto code_of = [&](std::string_view word) -> absl::StatusOr<uint64_t> {
    if (IsPerfRawCode(word) || (!word.empty() && absl::ascii_isdigit(word[0]))) {
      return ParseCode(word);
    }
    PMUKIT_ASSIGN_OR_RETURN(const size_t index, pmukit::internal::FindName("event", word, names_));
    return events_[index].code;
  };
  const size_t colon = text.find(':');
  Counter counter;
  PMUKIT_ASSIGN_OR_RETURN(counter.event, ParseEventWith(text.substr(0, colon), code_of));
  if (colon == std::string_view::npos) return counter;
  PMUKIT_ASSIGN_OR_RETURN(const uint64_t events, ParseNumber(text.substr(colon + 1)));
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
