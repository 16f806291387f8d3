#include "pmukit/ibs/layout/report.h"

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <utility>
#include <vector>

#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/table/html.h"
#include "pmukit/common/table/render.h"
#include "pmukit/ibs/layout/sections.h"
#include "pmukit/ibs/layout/tables.h"
#include "pmukit/ibs/report/data_tables.h"
#include "pmukit/ibs/report/report_tables.h"

namespace pmukit::ibs {
namespace {

using internal::Section;
using pmukit::internal::Report;
using Types = std::vector<TypeLayout>;

constexpr size_t kTopForPeople = 20;

absl::StatusOr<Types> TypesOf(const Analysis& analysis, const LayoutOptions& options,
                              bool for_people) {
  if (options.type) return LayoutsNamed(analysis, *options.type);
  return RankLayouts(analysis, options.top.value_or(for_people ? kTopForPeople : SIZE_MAX));
}

// The captures' totals and notes, and how many of their accesses have a type.
Report PrefaceOf(const Analysis& analysis) {
  const ViewResult& memory =
      *std::ranges::find_if(analysis.results(), internal::NeedsLayouts, &ViewResult::query);
  Report report = internal::SummaryOf(analysis);
  report.facts.push_back({"view_samples", "Loads and stores", memory.total().samples()});
  report.facts.push_back(internal::AttributedShare(memory));
  report.tables.push_back(internal::CoverageTable(memory));
  return report;
}

}  // namespace

absl::StatusOr<Report> internal::ReportOf(const Analysis& analysis, const LayoutOptions& options,
                                          ReportFormat format) {
  PMUKIT_ASSIGN_OR_RETURN(const Types types,
                          TypesOf(analysis, options, format == ReportFormat::kText));
  Report report = PrefaceOf(analysis);
  if (format == ReportFormat::kJson) {
    std::ranges::move(NestedTables(types), std::back_inserter(report.tables));
    return report;
  }
  if (format == ReportFormat::kCsv) {
    return Report{.tables = {options.type ? FlatTable(types) : TypeTable(types)}, .csv_table = 0};
  }
  std::vector<Section> sections = options.type ? TypeSections(types) : RankingSections(types);
  sections.insert(sections.begin(), Section{.tables = std::move(report)});
  return Report{.text = LinesOf(sections, options.shortens_names)};
}

absl::StatusOr<std::string> RenderLayouts(const Analysis& analysis, const LayoutOptions& options,
                                          ReportFormat format) {
  PMUKIT_ASSIGN_OR_RETURN(Report report, internal::ReportOf(analysis, options, format));
  report.closing_facts.push_back({"warnings", "", analysis.warnings()});
  return pmukit::internal::Render(report, format);
}

absl::StatusOr<std::string> LayoutPage(const Analysis& analysis, const LayoutOptions& options,
                                       const PageText& text) {
  PMUKIT_ASSIGN_OR_RETURN(const Types types, TypesOf(analysis, options, true));
  std::vector<Section> sections =
      options.type ? internal::TypeSections(types) : internal::PageSections(types);
  sections.insert(sections.begin(), Section{.tables = PrefaceOf(analysis)});
  return pmukit::internal::HtmlDocument(
      text.title, internal::HeadOf(text, analysis.warnings()) + internal::HtmlOf(sections));
}

}  // namespace pmukit::ibs
