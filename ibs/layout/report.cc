#include "pmukit/ibs/layout/report.h"

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/document/writer.h"
#include "pmukit/ibs/advice/spot.h"
#include "pmukit/ibs/layout/tables.h"
#include "pmukit/ibs/report/report.h"
#include "pmukit/ibs/report/view_tables.h"

namespace pmukit::ibs {
namespace {

using pmukit::internal::Document;
using Types = std::vector<TypeLayout>;

constexpr size_t kTopForPeople = 20;

// It sets `count` to the number of those that could be ranked.
absl::StatusOr<Types> TypesOf(const Analysis& analysis, const LayoutOptions& options,
                              bool for_people, size_t& count) {
  if (options.type) return LayoutsNamed(analysis, *options.type);
  internal::LazyWaiting waiting(analysis);
  return internal::RankLayouts(waiting, options.top.value_or(for_people ? kTopForPeople : SIZE_MAX),
                               count);
}

// The captures' totals and notes, and how many of their accesses have a type.
Document PrefaceOf(const Analysis& analysis) {
  const ViewResult& memory =
      *std::ranges::find_if(analysis.results(), internal::NeedsLayouts, &ViewResult::query);
  Document document = internal::SummaryOf(analysis);
  document.facts.push_back({"view_samples",
                            memory.event().is_clock ? "Waits for memory" : "Loads and stores",
                            memory.total().samples()});
  document.facts.push_back(internal::AttributedShare(memory));
  document.parts.emplace_back(internal::CoverageTable(memory));
  return document;
}

}  // namespace

absl::StatusOr<Document> internal::DocumentOf(const Analysis& analysis,
                                              const LayoutOptions& options, bool for_people) {
  size_t count = 0;
  PMUKIT_ASSIGN_OR_RETURN(const Types types, TypesOf(analysis, options, for_people, count));
  Document document = PrefaceOf(analysis);
  document.csv = "types";
  if (!for_people || !options.type) AddRanking(types, document.parts);
  AddCut(types.size(), count, document.parts);
  if (for_people) (options.type ? AddTypes : AddChanges)(types, document.parts);
  if (!for_people && options.type) document.csv = FlatTable(types);
  return document;
}

absl::StatusOr<Document> internal::PageOf(const Analysis& analysis, const LayoutOptions& options,
                                          const PageText& text) {
  size_t count = 0;
  PMUKIT_ASSIGN_OR_RETURN(const Types types,
                          TypesOf(analysis, options, /*for_people=*/true, count));
  pmukit::internal::Section layouts = AsSection(PrefaceOf(analysis));
  if (!options.type) AddRanking(types, layouts.parts);
  AddCut(types.size(), count, layouts.parts);
  AddTypes(types, layouts.parts);
  Document page = BeginPage(text, analysis.warnings());
  page.parts.emplace_back(std::move(layouts));
  return page;
}

absl::StatusOr<std::string> RenderLayouts(const Analysis& analysis, const LayoutOptions& options,
                                          ReportFormat format) {
  PMUKIT_ASSIGN_OR_RETURN(const Document document,
                          internal::DocumentOf(analysis, options, format == ReportFormat::kText));
  return Render(document, format);
}

}  // namespace pmukit::ibs
