#include <algorithm>
#include <bit>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "pmukit/ibs/advice/patterns.h"
#include "pmukit/ibs/advice/words.h"

namespace pmukit::ibs::internal {
namespace {

using Kind = Course::Kind;

// About so many instructions could run during one load from main memory.
constexpr uint32_t kInstructionsPerMiss = 1024;
constexpr uint32_t kLeastDistance = 8;
constexpr uint32_t kMostDistance = 32;
// The processor runs dozens of rounds of so short a loop at once, which a prefetch cannot better.
constexpr uint32_t kShortLoop = 12;
constexpr size_t kMostPrefetches = 4;

uint32_t DistanceFor(const Course::Round& round) {
  return std::clamp(std::bit_floor(kInstructionsPerMiss / std::max(round.instructions, 1U)),
                    kLeastDistance, kMostDistance);
}

// The array that drives the loop, or "".
std::string SourceOf(const Spot& spot) {
  if (!spot.course.feeder_steps) return "";
  const Access access = spot.AccessAt(spot.course.feeders.front());
  return access.array.empty() ? access.variable : access.array;
}

// What the first feeder loads so many rounds on, such as "order[i + 16]", or "".
std::string AheadOf(const Spot& spot, uint32_t distance) {
  const std::string source = SourceOf(spot);
  if (source.empty()) return "";
  const std::string member = spot.AccessAt(spot.course.feeders.front()).member.text;
  const bool is_own = !member.empty() && !member.starts_with('_');
  return absl::StrCat(source, "[i + ", distance, "]", is_own ? "." + member : "");
}

// The objects to prefetch, as code. There are none unless a plain index or pointer gives them.
std::vector<std::string> TargetsOf(const Spot& spot, uint32_t distance) {
  const Course& course = spot.course;
  const std::string ahead = AheadOf(spot, distance);
  if (ahead.empty() || course.feeders.size() != 1 || course.is_mixed) return {};
  if (!course.is_pointer && ArrayOf(spot).empty()) return {};
  const std::string object =
      course.is_pointer ? ahead : absl::StrCat(ArrayOf(spot), "[", ahead, "]");
  const char* const dot = course.is_pointer && LanguageOf(spot) <= Language::kCxx ? "->" : ".";
  std::vector<std::string> targets;
  for (const std::string& member : spot.part.first_in_line) {
    if (!member.empty() && !member.starts_with("_M_"))
      targets.push_back(absl::StrCat("&", object, dot, member));
  }
  if (targets.empty()) targets.push_back(course.is_pointer ? object : "&" + object);
  for (std::string& target : targets) absl::StrReplaceAll({{"[]", "[...]"}}, &target);
  return targets;
}

std::string Prefetching(Language language, const std::string& address) {
  if (language != Language::kRust) return absl::StrCat("__builtin_prefetch(", address, ");");
  return absl::StrCat("unsafe { _mm_prefetch(", address,
                      " as *const _ as *const i8, _MM_HINT_T0) };");
}

// For an address that takes more than one load, or a computation.
std::string PrefetchInWords(const Spot& spot, uint32_t distance) {
  const std::string ahead = AheadOf(spot, distance);
  const std::string array = ArrayOf(spot);
  const std::string object = !array.empty()                    ? "element of " + Code(array)
                             : spot.data->type_name != nullptr ? Code(*spot.data->type_name)
                                                               : "data";
  std::string words = absl::StrCat("work out which ", object, " the round ", distance,
                                   " ahead will use", ahead.empty() ? "" : ", from " + Code(ahead),
                                   ", and add ", Code(Prefetching(LanguageOf(spot), "&that")));
  if (spot.part.first_in_line.size() > 1) {
    absl::StrAppend(&words, " It takes one each for ", Listed(spot.part.first_in_line),
                    ", which lie in different cache lines.");
  }
  if (spot.course.feeders.size() > (spot.course.feeder_steps ? 1 : 0)) {
    absl::StrAppend(&words, " Prefetch what leads to it twice as far ahead.");
  }
  if (!spot.course.feeder_steps) {
    absl::StrAppend(
        &words,
        " If that takes state, such as a random generator's, first make a batch of the indexes.");
  }
  return words;
}

Remedy Prefetch(const Trouble& trouble) {
  const Spot& lead = trouble.lead();
  const uint32_t distance = DistanceFor(lead.course.round);
  const std::string loop = LoopInWords(lead, lead.course);
  if (LanguageOf(lead) == Language::kGo) {
    return {"prefetch",
            absl::StrCat("Go has no prefetch, so work in batches of ", distance, " rounds of ",
                         loop, ": first copy what they need of ", DataInWords(lead),
                         " to a small array, in a loop that does nothing else, and then compute.")};
  }
  std::vector<std::string> lines;
  for (const Spot* const spot : trouble.spots) {
    if (spot->course.round.end != lead.course.round.end || 10 * spot->cost < lead.cost) continue;
    for (const std::string& target : TargetsOf(*spot, distance)) {
      const std::string line = Prefetching(LanguageOf(lead), target);
      if (lines.size() < kMostPrefetches && std::ranges::count(lines, line) == 0)
        lines.push_back(line);
    }
  }
  if (TargetsOf(lead, distance).empty()) {
    return {"prefetch",
            absl::StrCat("At the start of ", loop, ", ", PrefetchInWords(lead, distance))};
  }
  return {"prefetch", absl::StrCat("At the start of ", loop, ", add ", Listed(lines),
                                   " Here `i` is the loop's index. Skip that in the last ",
                                   distance, " rounds, where it would read past the end.")};
}

Remedy Sort(const Spot& lead) {
  const std::string source = SourceOf(lead);
  return {"sort", absl::StrCat("If the order of the rounds does not matter, sort ",
                               source.empty() ? "the work" : Code(source), " by the place in ",
                               DataInWords(lead),
                               " that each round touches, or renumber those in the order of their "
                               "use. A whole sort pays if its "
                               "order is used several times; otherwise, only deal the work into a "
                               "few hundred bins by the place's top bits.")};
}

Diagnosis OfSearch(const Trouble& trouble) {
  const Spot& lead = trouble.lead();
  return {absl::StrCat("It jumps through ", DataInWords(lead), " as a binary search or a heap does",
                       RangeInWords(trouble, lead),
                       ", and each step waits for the comparison before it."),
          {{"sort",
            "Do the searches in batches, sorted by key, so that each finds in the cache the way "
            "that the last one took."},
           {"prefetch", absl::StrCat("In each round of ", LoopInWords(lead, lead.course),
                                     ", prefetch both of the elements that may come next.")}}};
}

}  // namespace

bool IsIndirect(const Spot& spot) { return spot.course.kind != Kind::kFixed; }

Diagnosis DiagnoseIndirect(const Trouble& trouble) {
  const Spot& lead = trouble.lead();
  const Course& course = lead.course;
  if (course.kind == Kind::kSearch) return OfSearch(trouble);
  const std::string source = SourceOf(lead);
  Diagnosis diagnosis = {
      absl::StrCat(
          "It jumps about in ", DataInWords(lead), RangeInWords(trouble, lead), ". ",
          course.kind == Kind::kPassed ? "The address comes from the caller."
          : course.kind == Kind::kComputed
              ? "The address is computed, and needs none of the data that is waited for."
              : absl::StrCat(course.is_pointer ? "The pointer" : "The index", " comes from ",
                             source.empty() ? "an earlier load" : Code(source),
                             ", so it can be known early.")),
      {Prefetch(trouble), Sort(lead)}};
  if (course.round.prefetches) {
    diagnosis.evidence += " The loop prefetches already.";
    diagnosis.remedies = {
        Sort(lead),
        {"prefetch", absl::StrCat("Check that the prefetch covers ", DataInWords(lead),
                                  ", and try it twice as far ahead.")}};
  } else if (course.round.is_straight && course.round.instructions <= kShortLoop) {
    diagnosis.evidence +=
        " The loop is so short that many of its misses overlap already, so a prefetch may gain "
        "little.";
    std::swap(diagnosis.remedies[0], diagnosis.remedies[1]);
  }
  return diagnosis;
}

}  // namespace pmukit::ibs::internal
