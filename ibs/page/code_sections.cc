#include "pmukit/ibs/page/code_sections.h"

#include <algorithm>
#include <functional>
#include <span>
#include <utility>

#include "absl/strings/str_cat.h"
#include "pmukit/common/table/html.h"
#include "pmukit/common/table/row_builder.h"
#include "pmukit/ibs/annotate/lister.h"
#include "pmukit/ibs/annotate/tables.h"

namespace pmukit::ibs::internal {
namespace {

using pmukit::internal::Cell;
using pmukit::internal::HtmlParagraph;
using pmukit::internal::HtmlText;
using pmukit::internal::RowBuilder;
using enum pmukit::internal::Column::Style;

constexpr size_t kMostListed = 10;  // By miss latency, and again by periods.
constexpr size_t kMostOfLevel = 5;
// A longer function is cut down to the instructions near its samples.
constexpr size_t kLongestWhole = 40;
constexpr size_t kReach = 2;

// The numbers of up to `most` functions, those with the largest keys that are not empty.
std::vector<size_t> Largest(std::span<const FunctionSamples> functions, size_t most, auto key) {
  std::vector<size_t> numbers;
  for (size_t i = 0; i < functions.size(); ++i) {
    if (key(functions[i]) != decltype(key(functions[i]))()) numbers.push_back(i);
  }
  std::ranges::stable_sort(numbers, std::greater(), [&](size_t i) { return key(functions[i]); });
  numbers.resize(std::min(most, numbers.size()));
  return numbers;
}

}  // namespace

CodeSections::CodeSections(const Analysis& analysis, Anchors& anchors)
    : analysis_(analysis),
      anchors_(anchors),
      functions_(SamplesByFunction(analysis).value_or(std::vector<FunctionSamples>())) {
  const auto list = [&](const std::vector<size_t>& numbers) {
    listed_.insert(numbers.begin(), numbers.end());
  };
  list(Largest(functions_, kMostListed,
               [](const FunctionSamples& one) { return one.miss_latency; }));
  list(Largest(functions_, kMostListed, [](const FunctionSamples& one) { return one.period; }));
  for (size_t level = 0; level < kLevelCount; ++level) list(ServedBy(static_cast<Level>(level)));
  for (const size_t number : listed_) anchors.Add(functions_[number].function);
}

std::vector<size_t> CodeSections::ServedBy(Level level) const {
  return Largest(functions_, kMostOfLevel,
                 [i = static_cast<size_t>(level)](const FunctionSamples& one) {
                   return std::pair(one.latency_by_level[i], one.samples_by_level[i]);
                 });
}

std::string CodeSections::IdOf(Level level) const {
  return ServedBy(level).empty() ? "" : absl::StrCat("level-", static_cast<int>(level));
}

std::string CodeSections::Levels() const {
  std::string html;
  for (size_t i = 0; i < kLevelCount; ++i) {
    const auto level = static_cast<Level>(i);
    const std::vector<size_t> numbers = ServedBy(level);
    if (numbers.empty()) continue;
    double latency = 0;
    size_t count = 0;
    for (const FunctionSamples& one : functions_) {
      latency += one.latency_by_level[i];
      count += one.samples_by_level[i] != 0 ? 1 : 0;
    }
    RowBuilder rows("");
    for (const size_t number : numbers) {
      const FunctionSamples& one = functions_[number];
      rows.Next()
          .Add("", "Symbol", *one.function->name, kName)
          .Add("", "Accesses", one.samples_by_level[i])
          .Add("", "Share of this level's miss latency",
               latency > 0 ? one.latency_by_level[i] / latency : Cell(), kPercent);
    }
    const auto target = [&](size_t row, std::string_view heading) {
      return heading == "Symbol" ? anchors_.Of(functions_[numbers[row]].function) : "";
    };
    absl::StrAppend(&html, "<h3 id=", IdOf(level), ">Served by ", NameOf(level), "</h3>\n",
                    count > numbers.size()
                        ? HtmlParagraph(absl::StrCat("These are the first ", numbers.size(), " of ",
                                                     count, " functions."))
                        : "",
                    RenderHtml(rows.Take(), {.target = target}));
  }
  return html;
}

std::string CodeSections::Listings(SourceFiles* sources) const {
  if (listed_.empty()) return "";
  double all_latency = 0;
  for (const FunctionSamples& one : functions_) all_latency += one.miss_latency;
  std::string html = absl::StrCat(
      "<style>.code .name { white-space: pre-wrap; font-family: monospace; min-width: 16em; "
      "max-width: 44em }</style>\n",
      HtmlParagraph(absl::StrCat("These are the costliest ", listed_.size(), " of ",
                                 functions_.size(),
                                 " functions. A share in a listing is of that function. A long one "
                                 "shows only the instructions near its samples.")));
  for (const size_t number : listed_) {
    const AnnotatedFunction function = ListingOf(analysis_, functions_[number], sources);
    const ListingTable listing =
        TableOf(function, function.instructions.size() > kLongestWhole ? kReach : SIZE_MAX);
    const auto target = [&](size_t row, std::string_view heading) {
      const AnnotatedInstruction* const one = listing.instructions[row];
      return heading == "Data" && one != nullptr ? anchors_.Of(one->type, one->member) : "";
    };
    absl::StrAppend(&html, "<h3 id=", anchors_.Of(functions_[number].function), ">",
                    HtmlText(function.name), "</h3>\n",
                    HtmlParagraph(CaptionOf(function, all_latency)), "<div class=code>",
                    RenderHtml(listing.table, {.target = target, .sorts = false}), "</div>\n");
  }
  return html;
}

}  // namespace pmukit::ibs::internal
