#include "pmukit/ibs/page/code_sections.h"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <tuple>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "pmukit/common/document/grid.h"
#include "pmukit/common/document/row_builder.h"
#include "pmukit/ibs/annotate/report.h"
#include "pmukit/ibs/page/listing.h"
#include "pmukit/ibs/page/picks.h"
#include "pmukit/ibs/profile/page_ids.h"

namespace pmukit::ibs::internal {
namespace {

using pmukit::internal::Part;
using pmukit::internal::Prose;
using pmukit::internal::RowBuilder;
using pmukit::internal::Section;
using Functions = std::vector<const Function*>;
using enum pmukit::internal::Column::Style;

// Of the memory view, and again of all samples.
constexpr size_t kMostInFile = 10;
constexpr size_t kMostServed = 2;  // Any other is a click away.
constexpr size_t kMostOfLevel = 5;
constexpr size_t kMostCallers = 20;

// Null if the analysis has none.
const ViewResult* BySymbol(const Analysis& analysis, View view) {
  const auto found = std::ranges::find_if(analysis.results(), [&](const ViewResult& one) {
    const Query query = one.query();
    return query.view == view && query.by == KeySet{Key::kSymbol} && !query.children &&
           !query.measure;
  });
  return found != analysis.results().end() ? &*found : nullptr;
}

void AddOnce(const Function* function, Functions& functions) {
  if (std::ranges::count(functions, function) == 0) functions.push_back(function);
}

void AddFirst(const Analysis& analysis, size_t most, Functions& functions) {
  for (const View view : {View::kMemory, View::kSamples}) {
    const ViewResult* const result = BySymbol(analysis, view);
    if (result == nullptr) continue;
    for (const Group* const group : result->Top(most)) AddOnce(group->site->function, functions);
  }
}

double LatencyOf(const Group& group, size_t level) {
  return group.latency_by_level.empty() ? 0 : group.latency_by_level[level];
}

// By miss latency, and then by accesses.
std::vector<const Group*> ServedBy(const Analysis& analysis, size_t level) {
  const ViewResult* const memory = BySymbol(analysis, View::kMemory);
  if (memory == nullptr) return {};
  std::vector<const Group*> groups = memory->Top(SIZE_MAX, [&](const Group& one) {
    return !one.samples_by_level.empty() && one.samples_by_level[level] != 0;
  });
  std::ranges::stable_sort(groups, std::greater(), [&](const Group* one) {
    return std::pair(LatencyOf(*one, level), one->samples_by_level[level]);
  });
  return groups;
}

bool IsChosen(const Choice& choice, const char* option, const Function& function) {
  return choice.Of(option) == PatternOfFunction(*function.name);
}

// Such as "35.0% of the miss latency, 12.0% of the samples".
std::string SharesOf(const Analysis& analysis, const Function& function) {
  std::vector<std::string> shares;
  for (const View view : {View::kMemory, View::kSamples}) {
    const ViewResult* const result = BySymbol(analysis, view);
    if (result == nullptr) continue;
    for (const Group* const group :
         result->Top(1, [&](const Group& one) { return one.site->function == &function; })) {
      const std::optional<double> share =
          Share(result->CostOf(group->tally), result->CostOf(result->total()));
      if (!share) continue;
      shares.push_back(absl::StrCat(NumberText(*share, kPercent), " of the ",
                                    view == View::kSamples     ? "samples"
                                    : result->event().is_clock ? "waiting"
                                                               : "miss latency"));
    }
  }
  return absl::StrJoin(shares, ", ");
}

struct Call {
  const std::string* caller;
  std::optional<double> share;
};

// Of the function's own samples.
std::vector<Call> CallsOfOwn(const Analysis& code, const Function& function) {
  const ViewResult& result = *ResultOf(code, kCallersQuery);
  std::vector<Call> calls;
  for (const Group* const group :
       result.Top(1, [&](const Group& one) { return one.site->function == &function; })) {
    for (const Caller& one : result.CallersOf(*group))
      calls.push_back({one.function->name, one.share});
  }
  return calls;
}

// Of all the samples that have it on their stacks.
std::vector<Call> CallsOfAll(const Analysis& analysis, const CallTree& tree,
                             const Function& function) {
  const CallTree callers = tree.CallersOf({function.name});
  const auto& events = analysis.events();
  const auto event =
      1 +
      std::distance(events.begin(), events.find(ResultOf(analysis, {View::kSamples})->event().id));
  std::vector<Call> calls;
  for (const CallTree::Node& node : callers.nodes()) {
    const CallTree::Node& callee = callers.nodes()[node.parent];
    if (node.depth == 2 && callee.parent == event)
      calls.push_back({node.name, Share(node.weights[0], callee.weights[0])});
  }
  std::ranges::sort(calls, [](const Call& a, const Call& b) {
    return std::tie(b.share, *a.caller) < std::tie(a.share, *b.caller);
  });
  return calls;
}

}  // namespace

Functions FunctionsOfFile(const Analysis& analysis) {
  Functions functions;
  AddFirst(analysis, kMostInFile, functions);
  for (size_t level = 0; level < kLevelCount; ++level) {
    const std::vector<const Group*> groups = ServedBy(analysis, level);
    for (size_t i = 0; i < std::min(groups.size(), kMostOfLevel); ++i)
      AddOnce(groups[i]->site->function, functions);
  }
  return functions;
}

Functions FunctionsOfServed(const Analysis& analysis, const Analysis& whole, const Choice& choice) {
  Functions functions;
  for (const char* const option : {"symbol", "on-stack"}) {
    const std::optional<std::string> name = NameIn(choice.Of(option));
    if (!name) continue;
    const auto is_it = [&](const Function& one) {
      return one.name->starts_with(*name) && IsChosen(choice, option, one);
    };
    const std::vector<const Group*> sampled =
        BySymbol(analysis, View::kSamples)->Top(kMostInFile, [&](const Group& one) {
          return is_it(*one.site->function);
        });
    for (const Group* const group : sampled) AddOnce(group->site->function, functions);
    if (!sampled.empty()) continue;
    // It may only have called others.
    Functions callers;
    for (const auto& [function, place] : whole.frame_places()) {
      if (is_it(*function)) callers.push_back(function);
    }
    std::ranges::sort(callers, {},
                      [](const Function* one) { return std::tie(*one->binary, *one->name); });
    for (size_t i = 0; i < std::min(callers.size(), kMostInFile); ++i)
      AddOnce(callers[i], functions);
  }
  AddFirst(analysis, kMostServed, functions);
  return functions;
}

Section LevelSections(const PageInput& input) {
  Section levels = {
      .heading = "Functions by level", .id = "levels", .layout = Section::Layout::kClosed};
  for (size_t i = 0; i < kLevelCount; ++i) {
    const auto level = static_cast<Level>(i);
    const std::vector<const Group*> groups = ServedBy(input.analysis, i);
    if (groups.empty()) continue;
    const double latency =
        BySymbol(input.analysis, View::kMemory)->OfLevel(level).weighted_latency();
    RowBuilder rows;
    for (const Group* const group :
         std::span(groups).first(std::min(groups.size(), kMostOfLevel))) {
      const Function& function = *group->site->function;
      rows.Next()
          .Add("", "Symbol", *function.name, kName)
          .LinkTo(LinkToFunction(input, *function.name, PageIdOf(function)))
          .Add("", "Share of this level's miss latency", Share(LatencyOf(*group, i), latency),
               kShare)
          .Add("", "Accesses", group->samples_by_level[i]);
    }
    Section section = {absl::StrCat("Served by ", NameOf(level)), {rows.Take()}, PageIdOf(level)};
    if (groups.size() > kMostOfLevel) {
      section.parts.emplace_back(Prose(absl::StrCat("These are the first ", kMostOfLevel, " of ",
                                                    groups.size(), " functions.")));
    }
    absl::StrAppend(&levels.aside, levels.aside.empty() ? "" : ", ", NameOf(level));
    levels.parts.emplace_back(std::move(section));
  }
  return levels;
}

CodeSection::CodeSection(const PageInput& input, std::span<const Function* const> listed)
    : input_(input), code_(input.served != nullptr ? input.served->code : input.analysis) {
  const absl::flat_hash_set<const Function*> only(listed.begin(), listed.end());
  absl::StatusOr<std::vector<FunctionSamples>> sampled = SamplesByFunction(code_, &only);
  if (!sampled.ok()) return;
  const FramePlaces& places =
      (input.served != nullptr ? input.served->whole : input.analysis).frame_places();
  for (const Function* const function : listed) {
    const auto found = std::ranges::find(*sampled, function, &FunctionSamples::function);
    if (found != sampled->end()) {
      samples_.push_back(std::move(*found));
    } else if (const auto place = places.find(function); place != places.end()) {
      const auto [binary, offset] = place->second;
      samples_.push_back(
          {.function = function, .binary = binary, .sites = {{offset, {.address = offset}}}});
    }
  }
  functions_.resize(samples_.size());
}

void CodeSection::Read(size_t number) {
  functions_[number] = ListingOf(code_, samples_[number], input_.sources, &turn_);
}

void CodeSection::AddCallers(const Function& function, const CallTree& tree,
                             std::vector<Part>& parts) const {
  const Choice& choice = input_.served->choice;
  const bool is_of_own = !choice.Of("symbol").empty() && !IsChosen(choice, "on-stack", function);
  if (!is_of_own && !IsChosen(choice, "on-stack", function)) return;
  const std::vector<Call> calls =
      is_of_own ? CallsOfOwn(code_, function) : CallsOfAll(input_.analysis, tree, function);
  const auto choose_all = [&](const std::string& name) {
    return absl::StrCat(choice.LinkWith({{"symbol", ""}, {"on-stack", PatternOfFunction(name)}}),
                        "#", kIdOfChosenCode);
  };
  RowBuilder rows;
  for (const auto& [caller, share] : std::span(calls).first(std::min(calls.size(), kMostCallers))) {
    rows.Next()
        .Add("", "Caller", *caller, kName)
        .LinkTo(choose_all(*caller))
        .Add("", "Share", share, kShare);
  }
  Section section = {"Callers", {rows.Take()}};
  pmukit::internal::Paragraph note =
      Prose(calls.empty() ? "No sample here has a caller of it; perf records those with -g. "
            : calls.size() > kMostCallers ? absl::StrCat("These are the first ", kMostCallers,
                                                         " of ", calls.size(), " callers. ")
                                          : "");
  if (is_of_own)
    note.phrases.push_back(
        {.text = "Choose it and all that it calls", .link = choose_all(*function.name)});
  section.parts.emplace_back(std::move(note));
  std::vector<std::string> words = {"--view", "samples", "--callers"};
  if (!is_of_own) words.emplace_back("--children");
  input_.AddCommand("report", {}, words, section.parts);
  parts.emplace_back(std::move(section));
}

Section CodeSection::SectionOf(size_t number, const CallTree& tree) const {
  const Function& function = *samples_[number].function;
  Section section = {.heading = *function.name,
                     .parts = {Prose(CaptionOf(functions_[number]) + ".")},
                     .layout = number == 0 ? Section::Layout::kOpen : Section::Layout::kClosed,
                     .aside = SharesOf(input_.analysis, function)};
  const bool is_served = input_.served != nullptr;
  AddListing(input_, functions_[number],
             is_served && number == 0 ? kIdOfChosenCode : PageIdOf(function), section.parts);
  if (functions_[number].samples != 0)
    input_.AddCommand("annotate", {{"symbol", PatternOfFunction(*function.name)}}, {},
                      section.parts);
  if (is_served) AddCallers(function, tree, section.parts);
  return section;
}

Section CodeSection::Make(const CallTree& tree) const {
  if (samples_.empty()) return {};
  Section code = {.heading = "Annotated code", .id = "code"};
  if (input_.sources != nullptr) {
    for (const std::string& warning : input_.sources->warnings())
      code.parts.emplace_back(pmukit::internal::Warning(warning));
  }
  const ViewResult* const all = BySymbol(input_.analysis, View::kSamples);
  std::string cut;
  if (all != nullptr && all->group_count() > samples_.size()) {
    const ViewResult* const memory = BySymbol(input_.analysis, View::kMemory);
    const bool has_memory = memory != nullptr && memory->group_count() != 0;
    cut = absl::StrCat("These are ", samples_.size(), " of ", all->group_count(), " functions",
                       input_.served != nullptr
                           ? "; choose any other to see its code. "
                           : absl::StrCat(": the first ", kMostInFile, " by samples",
                                          has_memory ? ", as many of the memory view" : "",
                                          has_memory && !memory->event().is_clock
                                              ? ", and those under Functions by level. "
                                              : ". "));
  }
  code.parts.emplace_back(
      Prose(cut + "A share in a listing is of that function, whose hottest rows are marked."));
  for (size_t i = 0; i < samples_.size(); ++i) code.parts.emplace_back(SectionOf(i, tree));
  return code;
}

}  // namespace pmukit::ibs::internal
