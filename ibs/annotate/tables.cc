#include "pmukit/ibs/annotate/tables.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "pmukit/common/table/render.h"
#include "pmukit/common/table/row_builder.h"
#include "pmukit/common/text/numbers.h"
#include "pmukit/common/text/short_name.h"
#include "pmukit/ibs/report/report_tables.h"

namespace pmukit::ibs::internal {
namespace {

using pmukit::internal::Cell;
using pmukit::internal::Hex;
using pmukit::internal::Report;
using pmukit::internal::RowBuilder;
using pmukit::internal::Table;
using enum pmukit::internal::Column::Style;

Cell Share(double part, double whole) { return whole > 0 ? Cell(part / whole) : Cell(); }

Cell LevelOf(const AnnotatedInstruction& one) {
  return one.main_level ? NameOf(*one.main_level) : Cell();
}

void AddForPeople(RowBuilder& rows, const AnnotatedFunction& function,
                  const AnnotatedInstruction& one, std::string code) {
  rows.Next()
      .Add("", "Samples", one.samples != 0 ? one.samples : Cell())
      .Add("", "Share", one.samples != 0 ? Share(one.period, function.period) : Cell(), kPercent)
      .Add("", "Miss latency",
           one.miss_latency > 0 ? Share(one.miss_latency, function.miss_latency) : Cell(), kPercent)
      .Add("", "Mean", one.mean_latency, kTenths)
      .Add("", "Level", LevelOf(one))
      .Add("", "Mispredicted", one.mispredicted)
      .Add("", "Data",
           one.member.empty()
               ? pmukit::internal::ShortName(one.type)
               : absl::StrCat(pmukit::internal::ShortName(one.type), ".", one.member))
      .Add("", "Code", std::move(code), kName);
}

void AddForPrograms(RowBuilder& rows, const AnnotatedFunction& function,
                    const AnnotatedInstruction& one) {
  rows.Add("address", "", Hex(one.address))
      .Add("instruction", "", Cell::UnlessEmpty(one.text))
      .Add("line", "", Cell::UnlessEmpty(one.line))
      .Add("source", "", Cell::UnlessEmpty(one.source))
      .Add("samples", "", one.samples)
      .Add("share", "", Share(one.period, function.period))
      .Add("latency_share", "", Share(one.miss_latency, function.miss_latency))
      .Add("load_misses", "", one.load_misses)
      .Add("mean", "", one.mean_latency)
      .Add("main_level", "", LevelOf(one))
      .Add("mispredicted", "", one.mispredicted)
      .Add("type", "", Cell::UnlessEmpty(one.type))
      .Add("member", "", Cell::UnlessEmpty(one.member));
}

std::vector<bool> NearSamples(std::span<const AnnotatedInstruction> all, size_t reach) {
  std::vector<bool> is_near(all.size(), reach >= all.size());
  for (size_t i = 0; reach < all.size() && i < all.size(); ++i) {
    if (all[i].samples == 0) continue;
    for (size_t j = i - std::min(i, reach); j < std::min(all.size(), i + reach + 1); ++j)
      is_near[j] = true;
  }
  return is_near;
}

Table FlatTable(std::span<const AnnotatedFunction> functions) {
  RowBuilder rows("instructions");
  const auto add = [&](const AnnotatedFunction& function, const AnnotatedInstruction& one) {
    AddForPrograms(rows.Next().Add("symbol", "", function.name).Add("binary", "", function.binary),
                   function, one);
  };
  for (const AnnotatedFunction& function : functions) {
    for (const AnnotatedInstruction& one : function.instructions) add(function, one);
  }
  if (!functions.empty()) return rows.Take();
  add({"", ""}, {});
  return rows.TakeColumns();
}

void AddNestedTables(std::span<const AnnotatedFunction> functions, Report& report) {
  RowBuilder outer("functions");
  RowBuilder inner("instructions");
  for (size_t i = 0; i < functions.size(); ++i) {
    const AnnotatedFunction& function = functions[i];
    outer.Next()
        .Add("symbol", "", function.name)
        .Add("binary", "", function.binary)
        .Add("samples", "", function.samples);
    for (const AnnotatedInstruction& one : function.instructions)
      AddForPrograms(inner.Next().Add("function", "", i + 1), function, one);
  }
  report.tables.push_back(outer.Take());
  report.tables.emplace_back(inner.Take()).inside_previous = true;
}

}  // namespace

ListingTable TableOf(const AnnotatedFunction& function, size_t reach) {
  RowBuilder rows("");
  std::vector<const AnnotatedInstruction*> shown;
  const auto add_text = [&](std::string text) {
    AddForPeople(rows, function, {}, std::move(text));
    shown.push_back(nullptr);
  };
  const std::vector<bool> is_near = NearSamples(function.instructions, reach);
  std::string_view last_line;
  for (size_t i = 0; i < is_near.size(); ++i) {
    const AnnotatedInstruction& one = function.instructions[i];
    if (!is_near[i]) {
      if (i == 0 || is_near[i - 1]) add_text("...");
      last_line = "";
      continue;
    }
    if (std::exchange(last_line, one.line) != one.line && !one.line.empty()) {
      add_text(absl::StrCat(one.line.substr(one.line.rfind('/') + 1), "  ", one.source));
    }
    AddForPeople(rows, function, one,
                 absl::StrCat("  ", absl::Hex(one.address), ":  ",
                              one.text.empty() ? "(the code could not be read)" : one.text));
    shown.push_back(&one);
  }
  return {rows.Take(), std::move(shown)};
}

std::string CaptionOf(const AnnotatedFunction& function, double all_miss_latency) {
  return absl::StrCat(function.samples, function.samples == 1 ? " sample" : " samples",
                      all_miss_latency > 0
                          ? absl::StrFormat(", with %.1f%% of the miss latency",
                                            100 * function.miss_latency / all_miss_latency)
                          : "",
                      ", in ", function.binary);
}

Report ReportOf(const Analysis& analysis, std::span<const AnnotatedFunction> functions,
                ReportFormat format) {
  if (format == ReportFormat::kCsv) return {.tables = {FlatTable(functions)}, .csv_table = 0};
  Report report = SummaryOf(analysis);
  if (format == ReportFormat::kJson) {
    AddNestedTables(functions, report);
    return report;
  }
  std::string text = RenderText(report);
  for (const AnnotatedFunction& function : functions) {
    absl::StrAppend(&text, "\n", function.name, ": ", CaptionOf(function, 0), "\n",
                    RenderText(Report{.tables = {TableOf(function).table}}));
  }
  uint64_t left_out = 0;
  for (const auto& [event, samples] : analysis.samples_by_event()) left_out += samples;
  for (const AnnotatedFunction& function : functions) left_out -= function.samples;
  if (left_out != 0)
    absl::StrAppend(&text, "\nOther functions have ", left_out,
                    " more samples; --top 0 shows all.\n");
  if (functions.empty()) text += "\nNo sampled function passes the filters.\n";
  text.pop_back();
  return {.text = absl::StrSplit(text, '\n')};
}

}  // namespace pmukit::ibs::internal
