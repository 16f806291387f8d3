#include "pmukit/ibs/page/verdict.h"

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "pmukit/common/document/grid.h"
#include "pmukit/common/text/short_name.h"
#include "pmukit/ibs/advice/advice.h"
#include "pmukit/ibs/advice/report.h"
#include "pmukit/ibs/page/picks.h"
#include "pmukit/ibs/profile/page_ids.h"
#include "pmukit/ibs/report/view_tables.h"

namespace pmukit::ibs::internal {
namespace {

using pmukit::internal::Cell;
using pmukit::internal::Colour;
using pmukit::internal::NumberText;
using pmukit::internal::Paragraph;
using pmukit::internal::Part;
using pmukit::internal::Phrase;
using pmukit::internal::Prose;
using pmukit::internal::Section;
using enum pmukit::internal::Column::Style;

Paragraph Lead(std::string figure, std::string words) {
  return {{{std::move(figure), Phrase::Style::kStrong}, {std::move(words)}},
          Paragraph::Kind::kLead};
}

pmukit::internal::Strips Meter(double waiting, const ClockTime& time) {
  const double in_kernel = Share(time.in_kernel, time.all).value_or(0);
  const double without_code = Share(time.without_code, time.all).value_or(0);
  const struct {
    double share;
    Colour colour;
    const char* meaning;
  } parts[] = {
      {waiting, Colour::kOrange, "waiting for memory"},
      {1 - waiting - in_kernel - without_code, Colour::kBlue, "the rest of the program"},
      {in_kernel, Colour::kGrey, "the kernel"},
      {without_code, Colour::kHatched, "code that could not be read"},
  };
  pmukit::internal::Strips meter = {.title = "", .rows = {{}}};
  double left = 0;
  for (const auto& [share, colour, meaning] : parts) {
    if (share < 0.0005) continue;
    std::string words = absl::StrCat(meaning, " ", NumberText(share, kPercent));
    meter.rows.front().spans.push_back(
        {.left = left, .right = left + share, .colour = colour, .tip = words});
    meter.keys.push_back({colour, std::move(words)});
    left += share;
  }
  return meter;
}

void AddWaiting(const PageInput& input, const ViewResult& memory, std::vector<Part>& parts) {
  if (!input.analysis.WhyNoSamples().empty()) {
    parts.emplace_back(Lead("", WhyEmpty(input.analysis, memory)));
  } else if (const std::optional<double> share = memory.time_share()) {
    const std::string words = WaitingInWords(memory) + ".";
    parts.emplace_back(Lead(words.substr(0, words.find(' ')), words.substr(words.find(' '))));
    // These choices leave the share one of all the time, whose other parts are not on the page.
    const auto is_chosen = [&](const char* option) { return input.filters.contains(option); };
    if (std::ranges::any_of(
            std::initializer_list<const char*>{"symbol", "on-stack", "type", "allocation"},
            is_chosen)) {
      parts.emplace_back(
          Prose("That is the waiting of what is chosen, as a share of the time of all code."));
    } else {
      parts.emplace_back(Meter(*share, *memory.clock_time()));
    }
  } else if (memory.clock_time() != nullptr) {
    parts.emplace_back(Lead("", WaitingInWords(memory) + "."));
  } else if (const std::optional<double> rate = memory.total().rate(Flag::kDcMiss)) {
    parts.emplace_back(
        Lead(NumberText(*rate, kPercent), " of the loads and stores missed the L1 cache."));
  } else {
    parts.emplace_back(
        Lead("", "It is not known how much of the time went into waiting for memory."));
    parts.emplace_back(Paragraph{{{"That needs IBS, or a clock with registers, which "},
                                  {"pmukit ibs record", Phrase::Style::kCode},
                                  {" gives on any x86-64 machine."}}});
  }
}

// What `ibs advise` says, less what the lead has said.
void AddAdvice(const PageInput& input, const ViewResult& memory, LazyWaiting& waiting,
               LineRanker rank_lines, std::vector<Part>& parts) {
  if (memory.clock_time() == nullptr && memory.total().samples() == 0) return;
  absl::StatusOr<Advice> advice = AdviceFrom(waiting, rank_lines);
  if (!advice.ok() || !input.analysis.WhyNoSamples().empty()) return;
  advice->verdict = std::string(absl::StripPrefix(advice->verdict, WaitingInWords(memory) + ". "));
  absl::flat_hash_map<std::string, std::string> links;
  for (const Finding& one : advice->findings) {
    const std::string function = PageIdOf(*one.function);
    const std::string type = PageIdOfType(one.fingerprint);
    links[function] = LinkToFunction(input, *one.function->name, function);
    if (one.data.type != nullptr) links[type] = LinkToType(input, *one.data.type, type);
  }
  pmukit::internal::Document document = DocumentOf(*advice);
  for (Part& part : document.parts) {
    if (auto* const finding = std::get_if<Section>(&part)) {
      finding->parts.insert(finding->parts.begin(), Section{finding->heading});
      finding->heading.clear();
      finding->layout = Section::Layout::kPanel;
      for (Part& inner : finding->parts) {
        auto* const paragraph = std::get_if<Paragraph>(&inner);
        if (paragraph == nullptr) continue;
        for (Phrase& phrase : paragraph->phrases) phrase.link = links[phrase.link];
      }
    }
    parts.push_back(std::move(part));
  }
  if (!advice->findings.empty()) input.AddCommand("advise", {}, {}, parts);
}

// The costliest of a result's groups in a sentence, if its keys name one.
void AddForemost(const PageInput& input, const ViewResult& result, std::vector<Part>& parts) {
  const Query query = result.query();
  const bool is_memory = query.view == View::kMemory;
  if ((!is_memory && query.view != View::kSamples) || query.children || query.measure ||
      query.listings)
    return;
  const std::vector<const Group*> top = result.Top(1);
  if (top.empty() || result.CostOf(result.total()) == 0) return;
  const Group& group = *top.front();
  const DataNames data = group.data();
  std::string name;
  std::string id;
  if (query.by == KeySet{Key::kSymbol}) {
    name = *group.site->function->name;
    id = LinkToFunction(input, name, PageIdOf(*group.site->function));
  } else if (query.by == KeySet{Key::kMember} && data.member != nullptr) {
    name = absl::StrCat(*data.type, ".", *data.member);
    id = LinkToType(input, *data.type,
                    PageIdOfMember(group.data_site->type->fingerprint, *data.member));
  } else {
    return;
  }
  parts.emplace_back(Paragraph{
      {{absl::StrCat("The ", data.member != nullptr ? "member" : "function", " with the most ",
                     !is_memory                ? "samples"
                     : result.event().is_clock ? "waiting"
                                               : "miss latency",
                     " is ")},
       {pmukit::internal::ShortName(name), Phrase::Style::kCode, id},
       {absl::StrFormat(", with %.1f%%%s.",
                        100 * result.CostOf(group.tally) / result.CostOf(result.total()),
                        is_memory && result.event().is_clock ? " of that" : "")}},
      Paragraph::Kind::kItem});
}

}  // namespace

Section Verdict(const PageInput& input, LazyWaiting& waiting, LineRanker rank_lines) {
  Section verdict = {.id = "summary", .layout = Section::Layout::kPanel};
  if (const ViewResult* const memory = ResultOf(input.analysis, {View::kMemory})) {
    AddWaiting(input, *memory, verdict.parts);
    AddAdvice(input, *memory, waiting, rank_lines, verdict.parts);
  }
  for (const ViewResult& result : input.analysis.results())
    AddForemost(input, result, verdict.parts);
  return verdict.parts.empty() ? Section() : verdict;
}

Section Totals(const Analysis& analysis) {
  uint64_t samples = 0;
  for (const auto& [name, count] : analysis.samples_by_event()) samples += count;
  const auto& events = analysis.samples_by_event();
  pmukit::internal::Facts facts = {{"", "Samples", absl::StrCat(samples),
                                    events.size() == 1
                                        ? events.begin()->first
                                        : absl::StrJoin(events, ", ", absl::PairFormatter(" "))}};
  if (const auto times = analysis.times(); times && analysis.origins().size() == 1) {
    facts.push_back({"", "Span",
                     NumberText(static_cast<double>(times->second - times->first), kNanoseconds),
                     "from first to last"});
  }
  for (const Headline& headline : Headlines()) {
    const ViewResult* const result = ResultOf(analysis, {headline.view});
    const std::optional<double> rate =
        result != nullptr ? result->total().rate(headline.flag) : std::nullopt;
    facts.push_back(
        {"", headline.label, rate ? NumberText(*rate, kPercent) : Cell(), headline.unit});
  }
  return {.parts = {std::move(facts)}, .id = "totals", .layout = Section::Layout::kTiles};
}

}  // namespace pmukit::ibs::internal
