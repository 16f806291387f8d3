#include "pmukit/ibs/report/data_tables.h"

#include <iterator>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "pmukit/ibs/report/view_tables.h"

namespace pmukit::ibs::internal {
namespace {

using pmukit::internal::Cell;
using pmukit::internal::Column;
using pmukit::internal::RowBuilder;

constexpr Column::Style kName = Column::Style::kName;

struct Outcome {
  AttributionWords wording;
  Portion portion;
};

Cell CellOf(const std::string* name) { return name != nullptr ? Cell(*name) : Cell(); }

Cell Share(Weight part, Weight whole) {
  return whole != 0 ? Cell(static_cast<double>(part) / static_cast<double>(whole)) : Cell();
}

Portion Without(const Portion& whole, const Portion& part) {
  return {whole.samples - part.samples, whole.cost - part.cost};
}

Portion TotalOf(const Coverage& coverage) {
  Portion total;
  for (const Portion& portion : coverage.by_attribution) total += portion;
  return total;
}

// They add up to all samples. The first is of those that have the name.
std::vector<Outcome> OutcomesOf(const ViewResult& result) {
  const Coverage& coverage = result.coverage();
  const KeySet keys = result.query().by;
  std::vector<Outcome> outcomes;
  if (keys.Meets(kTypeKeys)) {
    for (size_t i = 0; i < kAttributionCount; ++i) {
      outcomes.push_back({kAttributions[i], coverage.by_attribution[i]});
    }
    return outcomes;
  }
  const Portion& idle = coverage.by_attribution[static_cast<size_t>(Attribution::kNoAccess)];
  const Portion unmapped = Without(Without(TotalOf(coverage), coverage.with_mapping), idle);
  if (keys.Has(Key::kVariable)) {
    const Portion others = Without(Without(TotalOf(coverage), coverage.with_variable), idle);
    outcomes = {{{"attributed", "has a variable"}, coverage.with_variable},
                {{"no_variable", "no known variable, as on the heap"}, others}};
  } else {
    outcomes = {{{"attributed", "has a mapping"}, coverage.with_mapping},
                {{"no_mapping", "no address, or its mapping was not recorded"}, unmapped}};
  }
  outcomes.push_back({kAttributions[static_cast<size_t>(Attribution::kNoAccess)], idle});
  return outcomes;
}

std::string CostHeading(View view) {
  if (view == View::kSamples) return "Periods";
  return Heading(RanksByFlag(view) ? NameOf(FlagsOf(view).front())
                                   : NameOf(LatenciesOf(view).front()));
}

}  // namespace

void AddDataOfAccess(RowBuilder& rows, const DataSite* site) {
  const DataNames names = NamesOf(site);
  const AttributionWords why = site != nullptr ? WordsFor(site->attribution) : AttributionWords();
  std::string label = LabelOf(names);
  if (label.empty() && site != nullptr) label = absl::StrCat("(", why.text, ")");
  rows.Add("", "Data", std::move(label), kName)
      .Add("type", "", CellOf(names.type))
      .Add("member", "", CellOf(names.member))
      .Add("variable", "", CellOf(names.variable))
      .Add("mapping", "", CellOf(names.mapping))
      .Add("attribution", "", site != nullptr ? Cell(why.key) : Cell());
}

std::string LabelOf(const DataNames& names) {
  // A variable of a library's type, such as an atomic, is better known by its own name.
  const bool is_own_member = names.member != nullptr && !names.member->starts_with('_');
  if (names.variable != nullptr && !is_own_member) return *names.variable;
  if (names.type == nullptr) return "";
  return names.member != nullptr ? absl::StrCat(*names.type, ".", *names.member) : *names.type;
}

pmukit::internal::Fact AttributedShare(const ViewResult& result) {
  return {"attributed_share", "",
          Share(OutcomesOf(result).front().portion.samples, result.total().samples())};
}

pmukit::internal::Table CoverageTable(const ViewResult& result) {
  const Portion total = TotalOf(result.coverage());
  const std::vector<Outcome> outcomes = OutcomesOf(result);
  RowBuilder rows("attribution");
  for (const auto& [wording, portion] : outcomes) {
    const bool is_first = &wording == &outcomes.front().wording;
    if (portion.samples == 0 && (total.samples == 0 || !is_first)) continue;
    rows.Next()
        .Add("name", "", wording.key)
        .Add("", "Attribution", wording.text)
        .Add("samples", "Samples", portion.samples)
        .Add("share", "Share", Share(portion.samples, total.samples), Column::Style::kPercent)
        .Add("cost_share", CostHeading(result.query().view), Share(portion.cost, total.cost),
             Column::Style::kPercent);
  }
  return rows.Take();
}

}  // namespace pmukit::ibs::internal
