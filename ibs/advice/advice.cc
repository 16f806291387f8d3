#include "pmukit/ibs/advice/advice.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "pmukit/ibs/advice/spot.h"
#include "pmukit/ibs/advice/troubles.h"
#include "pmukit/ibs/advice/words.h"
#include "pmukit/ibs/report/report.h"
#include "pmukit/ibs/report/view_tables.h"
#include "pmukit/ibs/sharing/ranked_lines.h"
#include "pmukit/ibs/stream/lack_notes.h"

namespace pmukit::ibs {
namespace {

using internal::Pattern;
using internal::Share;
using internal::Spot;
using internal::Trouble;
using internal::Waiting;
using internal::Weight;

constexpr double kLeastShare = 0.05;
constexpr uint64_t kFewestWaits = 8;
constexpr uint64_t kFewestSamples = 100;
// Below this share of the time, memory is not the problem.
constexpr double kLittleWaiting = 0.2;
// Without a clock: cycles of latency for each op. Fewer are under a twentieth of any program's
// time.
constexpr double kLeastLatencyPerOp = 0.02;
// Of the latency, what must go to refilling the TLB for small pages.
constexpr double kWorthHugePages = 0.25;
constexpr double kMuchMore = 1.2;
constexpr size_t kMostOtherPlaces = 3;

// Whether a thread waited for it and another wrote it, even if the kind of sharing is not known.
bool ShowsBothSides(const ContendedLine& line) {
  if (line.sharing != ContendedLine::Sharing::kUnknown) return true;
  return std::ranges::any_of(line.accesses, [&](const LineAccess& load) {
    return load.hits_modified != 0 &&
           std::ranges::any_of(line.accesses, [&](const LineAccess& store) {
             return store.stores != 0 && store.thread->tid != load.thread->tid;
           });
  });
}

// A line may also come modified from the core's own level 3 cache, or from a thread that is done.
void DoubtContention(std::span<const ContendedLine> lines, Waiting& waiting) {
  std::set<const Function*> functions;
  for (const ContendedLine& line : lines) {
    if (!ShowsBothSides(line)) continue;
    for (const LineAccess& access : line.accesses) functions.insert(access.site->function);
  }
  for (Spot& spot : waiting.spots) spot.is_contended &= functions.contains(spot.code->function);
}

void AddHugePages(const Trouble& trouble, Finding& finding) {
  Weight refills = 0;
  Weight all = 0;
  for (const Spot* const spot : trouble.spots) {
    if (spot->ibs_code == nullptr) continue;
    refills += spot->ibs_code->small_page_refill_cost;
    all += spot->ibs_code->cost;
  }
  const double share = Share(refills, all).value_or(0);
  if (share < kWorthHugePages) return;
  absl::StrAppendFormat(&finding.evidence,
                        " %.0f%% of its latency is in refills of the TLB for 4 KiB pages.",
                        100 * share);
  finding.remedies.insert(
      share > 0.5 ? finding.remedies.begin() : finding.remedies.end(),
      {"huge_pages",
       absl::StrCat(
           "Put ", DataInWords(trouble.lead()),
           " on huge pages: call `madvise(start, size, MADV_HUGEPAGE)` on memory that is aligned "
           "to "
           "2 MiB before its first use, or run with `GLIBC_TUNABLES=glibc.malloc.hugetlb=1`.")});
}

std::string WhereItWaits(const Spot& spot) {
  if (spot.code->routine.empty()) return "";
  return absl::StrCat(" The waiting is inside its call of ", internal::Code(spot.code->routine),
                      ".");
}

std::string OtherPlaces(const Trouble& trouble) {
  std::map<const Function*, double> costs;
  for (const Spot* const spot : trouble.spots) costs[spot->code->function] += spot->cost;
  costs.erase(trouble.lead().code->function);
  std::vector<std::string> places;
  for (const Spot* const spot : trouble.spots) {
    const auto cost = costs.extract(spot->code->function);
    if (cost.empty() || cost.mapped() < kLeastShare * trouble.cost ||
        places.size() == kMostOtherPlaces)
      continue;
    places.push_back(absl::StrFormat("%.0f%% is in %s", 100 * cost.mapped() / trouble.cost,
                                     internal::Code(*cost.key()->name)));
  }
  return places.empty() ? "" : absl::StrCat(" Of this waiting, ", absl::StrJoin(places, ", "), ".");
}

std::string HowToLearnMore(const Spot& spot) {
  if (IsInLibrary(spot)) {
    return " This is a library's code. To see who calls it, record with `-g`, and use `pmukit ibs "
           "report --callers`.";
  }
  if (spot.data->attribution != internal::Attribution::kNoDebugInfo) return "";
  const internal::Lack lack = spot.data->lack;
  if (lack == internal::Lack::kAssembler) return "";
  if (lack == internal::Lack::kNoDwarf) return " For lines and names, build with `-g`.";
  return absl::StrCat(" For the names of its data, ", internal::NoteOf(lack, "", 0).remedy, ".");
}

double TimeOfFunctions(const Trouble& trouble) {
  std::map<internal::CodeKey, const Spot*> functions;  // By their starts.
  for (const Spot* const spot : trouble.spots) {
    functions[{spot->module, spot->binary->FunctionAt(spot->offset).start}] = spot;
  }
  Weight time = 0;
  for (const auto& [start, spot] : functions) {
    const uint64_t end = spot->binary->FunctionAt(spot->offset).end;
    for (const auto& [key, sampled] : trouble.waiting->ranking->sampled) {
      if (start <= key && key < std::pair(spot->module, end)) time += sampled.weight;
    }
  }
  return static_cast<double>(time);
}

bool IsWorthSaying(const Trouble& trouble) {
  const Waiting& waiting = *trouble.waiting;
  uint64_t waits = 0;
  for (const Spot* const spot : trouble.spots) waits += spot->code->waits;
  if (waits < kFewestWaits || trouble.cost < kLeastShare * waiting.whole) return false;
  return trouble.cost >= kLeastLatencyPerOp * waiting.ops;
}

Finding FindingOf(const internal::Case& one) {
  const Pattern& pattern = *one.pattern;
  const Trouble& trouble = one.trouble;
  const Spot& lead = trouble.lead();
  const auto has_type = [](const Spot* spot) { return spot->data->type != nullptr; };
  const auto typed = std::ranges::find_if(trouble.spots, has_type);
  const Spot& named = typed != trouble.spots.end() ? **typed : lead;
  const auto& [evidence, remedies, has_threads_sleep] = one.diagnosis;
  Finding finding = {.pattern = pattern.name,
                     .function = lead.code->function,
                     .line = lead.LineAt(lead.offset),
                     .data = internal::NamesOf(named.data),
                     .fingerprint = named.record() != nullptr ? named.record()->fingerprint : 0,
                     .evidence = evidence + WhereItWaits(lead) + OtherPlaces(trouble),
                     .remedies = remedies};
  // A load that overwrites its own address has no allocation, but its neighbours do.
  for (const Spot* const spot : trouble.spots) {
    if (finding.data.allocation == nullptr && spot->data->type == named.data->type) {
      finding.data.allocation = spot->data->allocation_line();
    }
  }
  const double whole = trouble.waiting->whole;
  if (trouble.waiting->is_by_clock) {
    finding.time_share = trouble.cost / whole;
    const double saved =
        pattern.stalls_others
            ? TimeOfFunctions(trouble) + (has_threads_sleep ? trouble.waiting->in_kernel : 0)
            : trouble.cost;
    if (saved > kMuchMore * trouble.cost) {
      absl::StrAppendFormat(&finding.evidence,
                            " That also stalls the instructions around it, so the ceiling counts "
                            "all %.1f%% of the time that their functions%s take.",
                            100 * std::min(saved / whole, 1.0),
                            has_threads_sleep ? " and the kernel" : "");
    }
    // No run is all waiting, so the rest is at least one sample.
    finding.ceiling =
        whole / std::max(whole - (saved > kMuchMore * trouble.cost ? saved : trouble.cost),
                         lead.cost / static_cast<double>(lead.code->waits));
  } else {
    finding.latency_share = trouble.cost / whole;
  }
  if (pattern.may_need_huge_pages) AddHugePages(trouble, finding);
  finding.evidence += HowToLearnMore(lead);
  return finding;
}

// Such as " 70% of the waiting is ...", or "" if there is little.
std::string WhatIsNotUnderstood(const Waiting& waiting) {
  const Spot* first = nullptr;
  double cost = 0;
  for (const Spot& spot : waiting.spots) {
    if (PatternOf(spot) != nullptr) continue;
    if (first == nullptr) first = &spot;
    cost += spot.cost;
  }
  if (first == nullptr || cost < 2 * kLeastShare * waiting.whole) return "";
  return absl::StrFormat(
      " No pattern was recognised in %.1f%% of the %s, such as that of %s%s.",
      100 * cost / waiting.whole, waiting.is_by_clock ? "time" : "latency",
      internal::Code(*first->code->function->name),
      first->binary->data() == nullptr ? ", whose binary could not be read" : "");
}

std::string VerdictOf(const Analysis& analysis, const ViewResult& memory, const Advice& advice) {
  const size_t count = advice.findings.size();
  const std::string worth = count == 1 ? "One thing is worth changing."
                                       : absl::StrCat(count, " things are worth changing.");
  if (!analysis.WhyNoSamples().empty() ||
      (memory.clock_time() == nullptr && memory.total().samples() == 0)) {
    return internal::WhyEmpty(analysis, memory);
  }
  const internal::ClockTime* const time = memory.clock_time();
  if (time == nullptr) {
    return absl::StrCat(
        count != 0 ? worth : "No one change was found that would save enough latency to matter.",
        " Without a clock in the capture, it is not known how much of the time went into waiting.");
  }
  const std::string waiting = internal::WaitingInWords(memory) + ". ";
  if (count != 0) return waiting + worth;
  if (10 * time->without_address >= time->all) return waiting + "Build with -O2, and record again.";
  if (!advice.time_share) return waiting + "There is no advice without the program's files.";
  uint64_t samples = 0;
  for (const auto& [event, of_event] : analysis.samples_by_event()) samples += of_event;
  if (samples < kFewestSamples)
    return waiting +
           "That is too few samples to tell; run for longer, or record with a shorter --period.";
  if (*advice.time_share >= kLittleWaiting) {
    return waiting + "No one change was found that would save a twentieth of the time.";
  }
  return absl::StrCat(waiting, "Memory is not the problem",
                      10 * (time->in_kernel + time->without_code) >= time->all
                          ? " in the code that was judged"
                          : "",
                      "; `pmukit ibs report` shows where the time goes.");
}

}  // namespace

absl::StatusOr<Advice> AdviceFor(const Analysis& analysis) {
  internal::LazyWaiting waiting(analysis);
  return internal::AdviceFrom(
      waiting, [&] { return analysis.RankContendedLines(internal::kLinesForAdvice); });
}

absl::StatusOr<Advice> internal::AdviceFrom(LazyWaiting& source, LineRanker rank_lines) {
  const Analysis& analysis = source.analysis();
  const ViewResult* const memory = MemoryViewOf(analysis);
  if (memory == nullptr || internal::ResultOf(analysis, {View::kSharing}) == nullptr) {
    return absl::FailedPreconditionError(
        "the analysis lacks the queries for advice; see kAdviceQueries");
  }
  Waiting waiting = source.Get();
  std::vector<ContendedLine> lines;
  if (std::ranges::any_of(waiting.spots, &Spot::is_contended))
    lines = rank_lines()->First(kLinesForAdvice);
  if (!waiting.is_by_clock) DoubtContention(lines, waiting);
  Advice advice = {.verdict = "", .time_share = memory->time_share()};
  for (const Case& one : CasesOf(waiting, lines)) {
    if (IsWorthSaying(one.trouble)) advice.findings.push_back(FindingOf(one));
  }
  advice.verdict = VerdictOf(analysis, *memory, advice) + WhatIsNotUnderstood(waiting);
  return advice;
}

absl::flat_hash_set<const internal::DataType*> internal::TypesWhoseMissesOverlap(
    LazyWaiting& source) {
  std::map<const DataType*, double> leads;
  for (const Spot& spot : source.Get().spots) {
    const Pattern* const pattern = PatternOf(spot);
    leads[spot.record()] +=
        pattern != nullptr && pattern->members_miss_together ? spot.cost : -spot.cost;
  }
  absl::flat_hash_set<const DataType*> types;
  for (const auto& [type, lead] : leads) {
    if (lead > 0) types.insert(type);
  }
  return types;
}

}  // namespace pmukit::ibs
