#include "pmukit/ibs/advice/report.h"

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "pmukit/common/document/code_in_prose.h"
#include "pmukit/common/document/row_builder.h"
#include "pmukit/common/text/short_name.h"
#include "pmukit/ibs/profile/page_ids.h"

namespace pmukit::ibs::internal {
namespace {

using pmukit::internal::Cell;
using pmukit::internal::Paragraph;
using pmukit::internal::Phrase;
using pmukit::internal::ProseOf;
using pmukit::internal::RowBuilder;
using pmukit::internal::Section;
using pmukit::internal::ShortName;

Cell CellOf(const std::string* name) { return name != nullptr ? Cell(*name) : Cell(); }

RowBuilder& AddFinding(RowBuilder& rows, const Finding& finding) {
  return rows.Next()
      .Add("pattern", "", finding.pattern)
      .Add("symbol", "", *finding.function->name)
      .Add("binary", "", *finding.function->binary)
      .Add("line", "", Cell::UnlessEmpty(finding.line))
      .Add("type", "", CellOf(finding.data.type))
      .Add("member", "", CellOf(finding.data.member))
      .Add("array", "", CellOf(finding.data.array))
      .Add("variable", "", CellOf(finding.data.variable))
      .Add("allocation", "", CellOf(finding.data.allocation))
      .Add("time_share", "", finding.time_share)
      .Add("ceiling", "", finding.ceiling)
      .Add("latency_share", "", finding.latency_share)
      .Add("evidence", "", finding.evidence);
}

// One row for each remedy.
pmukit::internal::Table FlatTable(const Advice& advice) {
  RowBuilder rows;
  const auto add = [&](const Finding& finding, const Remedy& remedy) {
    AddFinding(rows, finding).Add("kind", "", remedy.kind).Add("message", "", remedy.message);
  };
  if (advice.findings.empty()) {
    const std::string none;
    const Function function = {&none, &none};
    add({.function = &function}, {});
    return rows.TakeColumns();
  }
  for (const Finding& finding : advice.findings) {
    for (const Remedy& remedy : finding.remedies) add(finding, remedy);
  }
  return rows.Take();
}

Paragraph PlaceOf(const Finding& finding) {
  const DataNames& data = finding.data;
  std::vector<Phrase> phrases = {
      {ShortName(*finding.function->name), Phrase::Style::kCode, PageIdOf(*finding.function)},
      {finding.line.empty() ? "" : ", at " + finding.line + ","}};
  const std::string* const array = data.array != nullptr ? data.array : data.variable;
  phrases.push_back({data.type == nullptr && array == nullptr
                         ? " waits for data whose type is not known"
                         : " waits for "});
  if (data.type != nullptr) {
    phrases.push_back(
        {absl::StrCat(ShortName(*data.type), data.member != nullptr ? "." + *data.member : ""),
         Phrase::Style::kCode, PageIdOfType(finding.fingerprint)});
  }
  if (data.type != nullptr && array != nullptr) phrases.push_back({" in "});
  if (array != nullptr) phrases.push_back({ShortName(*array), Phrase::Style::kCode});
  phrases.push_back(
      {data.allocation != nullptr ? ", which was allocated at " + *data.allocation + "." : "."});
  return {std::move(phrases)};
}

// A higher one rests on a few samples.
std::string CeilingInWords(double ceiling) {
  constexpr double kHighestShown = 20;
  return ceiling > kHighestShown ? "up to many times" : absl::StrFormat("at most %.2fx", ceiling);
}

Section SectionOf(const Finding& finding, size_t number) {
  Section section = {finding.time_share
                         ? absl::StrFormat("%d. %s: %.1f%% of the time; without it, %s faster",
                                           number, finding.pattern, 100 * *finding.time_share,
                                           CeilingInWords(finding.ceiling.value_or(1)))
                         : absl::StrFormat("%d. %s: %.1f%% of the latency", number, finding.pattern,
                                           100 * finding.latency_share.value_or(0)),
                     {PlaceOf(finding), ProseOf({}, finding.evidence)}};
  for (const Remedy& remedy : finding.remedies) {
    section.parts.emplace_back(
        ProseOf({{absl::StrCat(&remedy == finding.remedies.data() ? "Remedy (" : "Or (",
                               remedy.kind, "): "),
                  Phrase::Style::kStrong}},
                remedy.message, Paragraph::Kind::kItem));
  }
  return section;
}

}  // namespace

pmukit::internal::Document DocumentOf(const Advice& advice) {
  pmukit::internal::Document document = {
      .facts = {{"verdict", "", advice.verdict}, {"time_share", "", advice.time_share}},
      .parts = {ProseOf({}, advice.verdict)},
      .csv = FlatTable(advice)};
  RowBuilder findings("findings");
  for (size_t i = 0; i < advice.findings.size(); ++i) {
    const Finding& finding = advice.findings[i];
    RowBuilder remedies;
    for (const auto& [kind, message] : finding.remedies) {
      remedies.Next().Add("kind", "", kind).Add("message", "", message);
    }
    AddFinding(findings, finding).AddInner("remedies", "", Inner(remedies.Take()));
    document.parts.emplace_back(SectionOf(finding, i + 1));
  }
  document.parts.emplace_back(findings.Take());
  return document;
}

}  // namespace pmukit::ibs::internal
