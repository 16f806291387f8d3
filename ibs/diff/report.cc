#include "pmukit/ibs/diff/report.h"

#include <algorithm>
#include <limits>
#include <span>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "pmukit/common/document/grid.h"
#include "pmukit/common/document/row_builder.h"
#include "pmukit/common/document/writer.h"
#include "pmukit/common/text/short_name.h"
#include "pmukit/common/web/page.h"
#include "pmukit/ibs/profile/key_table.h"
#include "pmukit/ibs/report/group_tables.h"

namespace pmukit::ibs {
namespace internal {
namespace {

using pmukit::internal::Cell;
using pmukit::internal::Column;
using pmukit::internal::Document;
using pmukit::internal::Facts;
using pmukit::internal::NumberText;
using pmukit::internal::Paragraph;
using pmukit::internal::Phrase;
using pmukit::internal::Prose;
using pmukit::internal::RowBuilder;
using pmukit::internal::Section;
using pmukit::internal::Table;
using enum pmukit::internal::Column::Style;

constexpr size_t kTopOfText = 20;
constexpr size_t kMostBars = 12;

std::string WhatIsCompared(const Diff& diff) {
  std::string name = NameOf(diff.view, diff.measure);
  if (diff.measure.is_ratio() || diff.measure.kind <= Measure::Kind::kPeriod) return name;
  if (diff.measure.kind == Measure::Kind::kLoadMiss) return "the periods of the loads that missed";
  return name + (diff.measure.kind == Measure::Kind::kLatency ? " times period"
                                                              : ", each times its period");
}

std::string Percent(double fraction) { return absl::StrFormat("%+.1f%%", 100 * fraction); }

std::string Verdict(const Diff& diff) {
  const Change& total = diff.total;
  const auto count = [&](bool grew) {
    return std::ranges::count_if(diff.groups, [&](const Change& one) {
      return one.significant && (one.after > one.before) == grew;
    });
  };
  const std::string groups =
      absl::StrCat("Of ", diff.groups.size(), diff.groups.size() == 1 ? " group, " : " groups, ",
                   count(false), " fell and ", count(true), " grew significantly.");
  if (!diff.is_comparable && !total.significant)
    return "The captures cannot be compared. " + groups;
  if (!total.significant) return "The total did not change significantly. " + groups;
  return absl::StrCat("The total ", total.after > total.before ? "grew" : "fell",
                      " significantly. ", groups);
}

std::string Caution(const Diff& diff) {
  if (diff.runs_before + diff.runs_after > 2) return "";
  return " This allows only for sampling error, and two runs can differ by more than that. Record "
         "several runs of each, and give them as --before FILE... --after FILE...";
}

std::string TotalInWords(const Change& total) {
  if (!total.change) return "";
  if (!total.low) return Percent(*total.change);
  return absl::StrCat(Percent(*total.change), " (", total.high ? "from " : "at least ",
                      Percent(*total.low), total.high ? " to " + Percent(*total.high) : "", ")");
}

void AddGroup(RowBuilder& rows, const Diff& diff, const Change& one) {
  rows.Next()
      .Add("change", "Change", one.change, kChange)
      .Add("significant", "Significant", one.significant)
      .Add("interval.low", "At least", one.low, kChange)
      .Add("interval.high", "At most", one.high, kChange)
      .Add("before", "Before", one.before, StyleOf(diff.measure))
      .Add("after", "After", one.after, StyleOf(diff.measure))
      .Add("samples_before", "", one.samples_before)
      .Add("samples_after", "", one.samples_after);
  for (const auto& [key, name] : one.key) {
    const auto row = std::ranges::find(AllKeys(), key, &KeyRow::name);
    uint64_t number = 0;
    rows.Add(key, "",
             row->lasting == nullptr && absl::SimpleAtoi(name, &number) ? Cell(number)
                                                                        : Cell::UnlessEmpty(name));
  }
  rows.Add("", "Group", LabelOf(one), kName);
}

Document SummaryOf(const Diff& diff) {
  const Change& total = diff.total;
  const auto shown = [&](std::optional<double> value) {
    return value && diff.measure.kind == Measure::Kind::kRate
               ? Cell(absl::StrFormat("%.1f%%", 100 * *value))
               : Cell(value);
  };
  Table notes = {"notes", {{"message", "Note"}}};
  for (const std::string& note : diff.notes) notes.rows.push_back({note});
  return {.facts = {{"view", "", NameOf(diff.view)},
                    {"measure", "", NameOf(diff.view, diff.measure)},
                    {"", "Compared", WhatIsCompared(diff),
                     absl::StrCat("in the ", NameOf(diff.view), " view")},
                    {"total.before", "", total.before},
                    {"total.after", "", total.after},
                    {"", "Before", shown(total.before), "in " + diff.source_before},
                    {"", "After", shown(total.after), "in " + diff.source_after},
                    {"total.change", "", total.change},
                    {"total.interval.low", "", total.low},
                    {"total.interval.high", "", total.high},
                    {"total.significant", "", total.significant},
                    {"total.samples_before", "", total.samples_before},
                    {"total.samples_after", "", total.samples_after},
                    {"group_count", "", diff.groups.size()},
                    {"", "Change", TotalInWords(total)},
                    {"runs_before", "", diff.runs_before},
                    {"runs_after", "", diff.runs_after},
                    {"comparable", "", diff.is_comparable},
                    {"verdict", "Verdict", Verdict(diff) + Caution(diff)}},
          .parts = {std::move(notes)},
          .warnings = diff.warnings};
}

bool HasAny(const Change& one) { return one.before > 0 || one.after > 0; }

Table GroupTable(const Diff& diff, size_t top, bool for_people) {
  RowBuilder groups("groups");
  for (const Change& one : std::span(diff.groups).first(std::min(top, diff.groups.size()))) {
    if (!for_people || HasAny(one)) AddGroup(groups, diff, one);
  }
  return groups.Take();
}

// One that had nothing before has grown without bound, and so sorts above every other.
std::optional<double> ChangeToShow(const Change& one) {
  const bool is_new = one.before.value_or(0) == 0 && one.after > 0;
  return is_new ? std::numeric_limits<double>::infinity() : one.change;
}

Column::Style StyleOfValues(const Diff& diff) {
  return diff.measure.is_ratio() ? StyleOf(diff.measure) : diff.is_of_time ? kNanoseconds : kAmount;
}

Table PageTable(const Diff& diff, size_t top) {
  RowBuilder rows;
  size_t count = 0;
  for (const Change& one : diff.groups) {
    if (!HasAny(one) || count++ >= top) continue;
    rows.Next()
        .Add("", "Group", LabelOf(one), kName)
        .Add("", "Change", ChangeToShow(one), kChange)
        .Add("", "Before", one.before, StyleOfValues(diff))
        .Add("", "After", one.after, StyleOfValues(diff))
        .Add("", "Significant", one.significant)
        .Add("", "At least", one.low, kChange)
        .Add("", "At most", one.high, kChange);
  }
  return rows.Take();
}

std::string CutOf(const Diff& diff, size_t shown) {
  const size_t count = std::ranges::count_if(diff.groups, HasAny);
  if (shown == diff.groups.size()) return "";
  return absl::StrCat(
      " This table has ", shown, " of ", diff.groups.size(), " groups",
      shown < count ? ": the largest differences, and sorting reorders only these" : "", ".",
      count < diff.groups.size() ? absl::StrCat(" It leaves out the ", diff.groups.size() - count,
                                                " that have nothing on either side.")
                                 : "");
}

Section VerdictPanel(const Diff& diff) {
  Section panel = {.id = "verdict", .layout = Section::Layout::kPanel};
  const std::optional<double> change = ChangeToShow(diff.total);
  panel.parts.emplace_back(Paragraph{
      {{change ? NumberText(*change, kChange) : "", Phrase::Style::kStrong}, {" " + Verdict(diff)}},
      Paragraph::Kind::kLead});
  panel.parts.emplace_back(
      Prose(absl::StrCat("It compares ", diff.is_of_time ? "time" : WhatIsCompared(diff),
                         " in the ", NameOf(diff.view), " view.", Caution(diff))));
  return panel;
}

Section TotalTiles(const Diff& diff) {
  const Change& total = diff.total;
  const auto text = [](std::optional<double> value, Column::Style style) {
    return value ? Cell(NumberText(*value, style)) : Cell();
  };
  return {.parts = {Facts{{"", "Before", text(total.before, StyleOfValues(diff)),
                           absl::StrCat(total.samples_before, " samples")},
                          {"", "After", text(total.after, StyleOfValues(diff)),
                           absl::StrCat(total.samples_after, " samples")},
                          {"", "Change, at least", text(total.low, kChange)},
                          {"", "Change, at most", text(total.high, kChange)}}},
          .layout = Section::Layout::kTiles};
}

pmukit::internal::BarPairs BarsOf(std::span<const Change> groups, size_t count) {
  double largest = 0;
  for (const Change& one : groups)
    largest = std::max({largest, one.before.value_or(0), one.after.value_or(0)});
  pmukit::internal::BarPairs bars;
  for (const Change& one : groups) {
    if (!HasAny(one)) continue;
    const std::optional<double> change = ChangeToShow(one);
    bars.pairs.push_back({absl::StrCat(pmukit::internal::ShortName(LabelOf(one)),
                                       change ? ": " + NumberText(*change, kChange) : "",
                                       one.significant ? "" : " (not significant)"),
                          one.before.value_or(0) / largest, one.after.value_or(0) / largest});
  }
  bars.title = absl::StrCat("The largest ", bars.pairs.size(), " of ", count,
                            " differences: before in grey, and after in blue");
  return bars;
}

}  // namespace

std::string LabelOf(const Change& group) {
  std::string label;
  for (const auto& [key, name] : group.key) {
    if (!name.empty())
      absl::StrAppend(&label, label.empty() ? "" : key == "member" ? "." : "  ", name);
  }
  return label.empty() ? "(none known)" : label;
}

Document DocumentOf(const Diff& diff, std::optional<size_t> top, bool for_people) {
  Document document = SummaryOf(diff);
  document.parts.emplace_back(
      GroupTable(diff, top.value_or(for_people ? kTopOfText : SIZE_MAX), for_people));
  document.csv = "groups";
  return document;
}

Document PageOf(const Diff& diff, const PageText& text, size_t top) {
  Document page = BeginPage(text, diff.warnings);
  page.parts.emplace_back(VerdictPanel(diff));
  page.parts.emplace_back(TotalTiles(diff));
  page.parts.emplace_back(
      Prose(absl::StrCat("Before: ", diff.source_before, ". After: ", diff.source_after, ".")));
  for (const std::string& note : diff.notes) page.parts.emplace_back(Prose("Note: " + note));
  const std::span<const Change> largest =
      std::span(diff.groups).first(std::min({top, diff.groups.size(), kMostBars}));
  page.parts.emplace_back(BarsOf(largest, diff.groups.size()));
  Table groups = PageTable(diff, top);
  std::string cut = CutOf(diff, groups.rows.size());
  page.parts.emplace_back(Section{
      "Groups",
      {Prose("Each sample stands for its period: so many cycles or ops, or nanoseconds of a "
             "software clock. At least and At most bound the change that the samples allow. "
             "A significant change is larger than chance would explain, given "
             "the number of groups. "
             "Totals are compared, so both captures should cover the same work." +
             cut),
       std::move(groups)}});
  return page;
}

}  // namespace internal

std::string RenderDiff(const Diff& diff, ReportFormat format, std::optional<size_t> top) {
  return Render(internal::DocumentOf(diff, top, format == ReportFormat::kText), format);
}

std::string DiffPage(const Diff& diff, const PageText& text, size_t top) {
  return RenderPage(internal::PageOf(diff, text, top));
}

}  // namespace pmukit::ibs
