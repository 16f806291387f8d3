#include "pmukit/ibs/page/code_sections.h"

#include <algorithm>
#include <functional>
#include <span>
#include <utility>

#include "absl/strings/str_cat.h"
#include "pmukit/common/document/document.h"
#include "pmukit/common/document/row_builder.h"
#include "pmukit/ibs/annotate/annotate.h"
#include "pmukit/ibs/annotate/report.h"
#include "pmukit/ibs/profile/page_ids.h"

namespace pmukit::ibs::internal {
namespace {

using pmukit::internal::Prose;
using pmukit::internal::RowBuilder;
using pmukit::internal::Section;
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

CodeSections::CodeSections(const Analysis& analysis)
    : analysis_(analysis),
      functions_(SamplesByFunction(analysis).value_or(std::vector<FunctionSamples>())) {
  const auto list = [&](const std::vector<size_t>& numbers) {
    listed_.insert(numbers.begin(), numbers.end());
  };
  list(Largest(functions_, kMostListed, [](const FunctionSamples& one) {
    return std::pair(one.miss_latency, one.waiting);
  }));
  list(Largest(functions_, kMostListed, [](const FunctionSamples& one) { return one.period; }));
  for (size_t level = 0; level < kLevelCount; ++level) list(ServedBy(static_cast<Level>(level)));
}

std::vector<size_t> CodeSections::ServedBy(Level level) const {
  return Largest(functions_, kMostOfLevel,
                 [i = static_cast<size_t>(level)](const FunctionSamples& one) {
                   return std::pair(one.latency_by_level[i], one.samples_by_level[i]);
                 });
}

std::vector<const Function*> CodeSections::Listed() const {
  std::vector<const Function*> listed;
  for (const size_t number : listed_) listed.push_back(functions_[number].function);
  return listed;
}

Section CodeSections::Levels() const {
  Section levels = {"Functions by level"};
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
    RowBuilder rows;
    for (const size_t number : numbers) {
      const FunctionSamples& one = functions_[number];
      rows.Next()
          .Add("", "Symbol", *one.function->name, kName)
          .LinkTo(PageIdOf(*one.function))
          .Add("", "Accesses", one.samples_by_level[i])
          .Add("", "Share of this level's miss latency", Share(one.latency_by_level[i], latency),
               kPercent);
    }
    Section section = {.heading = absl::StrCat("Served by ", NameOf(level)), .id = PageIdOf(level)};
    if (count > numbers.size()) {
      section.parts.emplace_back(Prose(
          absl::StrCat("These are the first ", numbers.size(), " of ", count, " functions.")));
    }
    section.parts.emplace_back(rows.Take());
    levels.parts.emplace_back(std::move(section));
  }
  return levels;
}

Section CodeSections::Listings(SourceFiles* sources) const {
  if (listed_.empty()) return {};
  double all_latency = 0;
  for (const FunctionSamples& one : functions_) all_latency += one.miss_latency;
  Section listings = {"Annotated code"};
  for (const size_t number : listed_) {
    const AnnotatedFunction function = ListingOf(analysis_, functions_[number], sources);
    const size_t reach = function.instructions.size() > kLongestWhole ? kReach : SIZE_MAX;
    Section listing = {function.name,
                       {Prose(CaptionOf(function, all_latency))},
                       PageIdOf(*functions_[number].function)};
    listing.parts.emplace_back(ListingTable(function, reach));
    listings.parts.emplace_back(std::move(listing));
  }
  std::vector<pmukit::internal::Part> head;
  if (sources != nullptr) {
    for (const std::string& warning : sources->warnings())
      head.emplace_back(pmukit::internal::Warning(warning));
  }
  head.emplace_back(
      Prose(absl::StrCat("These are the costliest ", listed_.size(), " of ", functions_.size(),
                         " functions. A share in a listing is of that function. A long one "
                         "shows only the instructions near its samples.")));
  listings.parts.insert(listings.parts.begin(), head.begin(), head.end());
  return listings;
}

}  // namespace pmukit::ibs::internal
