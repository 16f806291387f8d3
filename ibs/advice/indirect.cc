#include <algorithm>
#include <bit>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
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

// An array's name as code, or "" if it has parts that are not known. In a method, the class's own
// members need no prefix.
std::string AsCode(const Spot& spot, std::string name) {
  const size_t dot = name.find('.');
  if (dot != std::string::npos &&
      spot.code->function->name->starts_with(name.substr(0, dot) + "::")) {
    name.erase(0, dot + 1);
  }
  return name.find_first_of("<[") == std::string::npos ? name : "";
}

// What the first feeder loads so many rounds on, such as "order[i + 16]", or "".
std::string AheadOf(const Spot& spot, uint32_t distance) {
  const std::string source = AsCode(spot, SourceOf(spot));
  if (source.empty()) return "";
  const std::string member = spot.AccessAt(spot.course.feeders.front()).member.text;
  const bool is_own = !member.empty() && !IsReserved(member);
  return absl::StrCat(source, "[i + ", distance, "]", is_own ? "." + member : "");
}

// The objects to prefetch, as code. There are none unless a plain index or pointer gives them.
std::vector<std::string> TargetsOf(const Spot& spot, uint32_t distance) {
  const Course& course = spot.course;
  const std::string ahead = AheadOf(spot, distance);
  if (ahead.empty() || course.feeders.size() != 1 || course.is_mixed) return {};
  const std::string array = AsCode(spot, ArrayOf(spot));
  if (!course.is_pointer && array.empty()) return {};
  const std::string object = course.is_pointer ? ahead : absl::StrCat(array, "[", ahead, "]");
  const char* const dot = course.is_pointer && LanguageOf(spot) <= Language::kCxx ? "->" : ".";
  std::vector<std::string> targets;
  for (const std::string& member : spot.part.first_in_line) {
    if (!member.empty() && !IsReserved(member))
      targets.push_back(absl::StrCat("&", object, dot, member));
  }
  // `&*` serves a smart pointer too.
  if (targets.empty()) targets.push_back((course.is_pointer ? "&*" : "&") + object);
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
  std::string words = absl::StrCat(
      "work out which ", object, " the round ", distance, " ahead will use",
      ahead.empty() ? "" : ", from " + Code(ahead), ", and give its address to ",
      LanguageOf(spot) == Language::kRust ? "`_mm_prefetch`." : "`__builtin_prefetch`.");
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
  // As over the neighbours of one vertex, in a graph whose edges lie in one array.
  const bool may_be_short = lead.outer && lead.outer->kind == Kind::kLookup;
  const std::string beyond =
      absl::StrCat(" If the loop often has fewer than ", distance,
                   " rounds, look on past its end, into what it will read when it next runs.");
  if (TargetsOf(lead, distance).empty()) {
    return {
        "prefetch",
        absl::StrCat(lead.course.kind == Kind::kPassed ? "If it can be known early, then at" : "At",
                     " the start of ", loop, ", ", PrefetchInWords(lead, distance),
                     may_be_short ? beyond : "")};
  }
  return {"prefetch",
          absl::StrCat(
              "At the start of ", loop, ", add ", Listed(lines),
              " Here `i` is the loop's index. Skip that where it would read past the array's end.",
              may_be_short ? beyond : "")};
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

// Unlike a search, a heap writes its array as it goes.
bool IsHeap(const Spot& spot) {
  return std::ranges::any_of(spot.course.round.accesses, [&](uint64_t offset) {
    const Access access = spot.AccessAt(offset);
    return access.stores && access.type != nullptr && spot.data->type != nullptr &&
           access.type->fingerprint == spot.data->type->fingerprint;
  });
}

Diagnosis OfSearch(const Trouble& trouble) {
  const Spot& lead = trouble.lead();
  const bool is_heap = IsHeap(lead);
  const std::string evidence = absl::StrCat(
      "It jumps through ", DataInWords(lead),
      is_heap ? " as a binary heap does" : " as a binary search does", RangeInWords(trouble, lead),
      ", and each step waits for the comparison before it.");
  if (is_heap) {
    return {evidence,
            {{"shorten",
              "Use a heap with four or eight children to a node, which lie in one cache line, and "
              "so has half "
              "or a third of the levels. If all the elements come before any is taken out, sort "
              "them instead."}}};
  }
  return {evidence,
          {{"sort",
            "Do the searches in batches, sorted by key, so that each finds in the cache the way "
            "that the last one took."},
           {"prefetch",
            "In a search loop of your own, prefetch in each round both of the elements that may "
            "come next."}}};
}

Diagnosis OfStrings(const Trouble& trouble) {
  return {absl::StrCat("It reads strings or buffers that lie scattered",
                       RangeInWords(trouble, trouble.lead()), "."),
          {{"merge",
            "Keep short strings inside the objects that own them, and not behind a pointer. For "
            "long keys, keep a "
            "hash there, and compare that first."}}};
}

}  // namespace

bool IsIndirect(const Spot& spot) { return spot.course.kind != Kind::kFixed; }

Diagnosis DiagnoseIndirect(const Trouble& trouble) {
  const Spot& lead = trouble.lead();
  const Course& course = lead.course;
  if (HandlesBytes(lead)) return OfStrings(trouble);
  if (course.kind == Kind::kSearch) return OfSearch(trouble);
  const std::string source = SourceOf(lead);
  Diagnosis diagnosis = {
      absl::StrCat(
          "It jumps about in ", DataInWords(lead), RangeInWords(trouble, lead), ". ",
          course.kind == Kind::kPassed ? "The address comes from a caller that was not found."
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
