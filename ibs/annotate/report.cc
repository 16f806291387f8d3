#include "pmukit/ibs/annotate/report.h"

#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "pmukit/common/document/row_builder.h"
#include "pmukit/common/document/writer.h"
#include "pmukit/common/text/numbers.h"
#include "pmukit/ibs/annotate/listing_rows.h"
#include "pmukit/ibs/report/report.h"

namespace pmukit::ibs {
namespace internal {
namespace {

using pmukit::internal::Cell;
using pmukit::internal::Document;
using pmukit::internal::Hex;
using pmukit::internal::Prose;
using pmukit::internal::RowBuilder;
using pmukit::internal::Section;
using pmukit::internal::Table;
using enum pmukit::internal::Column::Style;

Cell LevelOf(const AnnotatedInstruction& one) {
  return one.main_level ? NameOf(*one.main_level) : Cell();
}

Cell WaitShareOf(const AnnotatedFunction& function, const AnnotatedInstruction& one) {
  return one.waiting > 0 ? Share(one.waiting, function.period) : Cell();
}

Table ListingTable(const AnnotatedFunction& function, bool folds) {
  RowBuilder rows;
  for (ListingRow& row : ListingRowsOf(function, folds)) {
    AddShares(rows.Next(), function, row.figures);
    AddCauses(rows, row.figures);
    rows.Add("", "Data", DataLabelOf(row.figures)).Add("", "Code", std::move(row.code), kName);
  }
  Table table = rows.Take();
  table.kind = Table::Kind::kListing;
  return table;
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
      .Add("member", "", Cell::UnlessEmpty(one.member))
      .Add("array", "", Cell::UnlessEmpty(one.array))
      .Add("wait_share", "", WaitShareOf(function, one));
}

Table FlatTable(std::span<const AnnotatedFunction> functions) {
  const auto add = [](RowBuilder& rows, const AnnotatedFunction& function) {
    for (const AnnotatedInstruction& one : function.instructions) {
      AddForPrograms(
          rows.Next().Add("symbol", "", function.name).Add("binary", "", function.binary), function,
          one);
    }
  };
  RowBuilder blank;
  add(blank, {.name = "", .binary = "", .instructions = {{}}});
  return blank.TakeLazy(functions.size(),
                        [=](RowBuilder& rows, size_t i) { add(rows, functions[i]); });
}

Table NestedTable(std::span<const AnnotatedFunction> functions) {
  RowBuilder rows("functions");
  for (const AnnotatedFunction& function : functions) {
    rows.Next()
        .Add("symbol", "", function.name)
        .Add("binary", "", function.binary)
        .Add("samples", "", function.samples)
        .AddInner("instructions", "", [&function] {
          RowBuilder inner;
          for (const AnnotatedInstruction& one : function.instructions)
            AddForPrograms(inner.Next(), function, one);
          return inner.Take();
        });
  }
  return rows.Take();
}

}  // namespace

void AddShares(RowBuilder& rows, const AnnotatedFunction& function,
               const AnnotatedInstruction& one) {
  rows.Add("", "Samples", one.samples != 0 ? one.samples : Cell())
      .Add("", "Share", one.samples != 0 ? Share(one.period, function.period) : Cell(), kPercent)
      .Add("", "Miss latency",
           one.miss_latency > 0 ? Share(one.miss_latency, function.miss_latency) : Cell(), kPercent)
      .Add("", "On memory", WaitShareOf(function, one), kPercent);
}

void AddCauses(RowBuilder& rows, const AnnotatedInstruction& one) {
  rows.Add("", "Mean", one.mean_latency, kTenths)
      .Add("", "Level", LevelOf(one))
      .Add("", "Mispredicted", one.mispredicted);
}

std::string CaptionOf(const AnnotatedFunction& function) {
  return absl::StrCat(function.samples, function.samples == 1 ? " sample" : " samples", ", in ",
                      function.binary);
}

Document DocumentOf(const Analysis& analysis, std::span<const AnnotatedFunction> functions,
                    bool for_people, bool folds) {
  Document document = SummaryOf(analysis);
  document.parts.emplace_back(NestedTable(functions));
  document.csv = FlatTable(functions);
  if (!for_people) return document;
  for (const AnnotatedFunction& function : functions) {
    Section section = {absl::StrCat(function.name, ": ", CaptionOf(function))};
    section.parts.emplace_back(ListingTable(function, folds));
    document.parts.emplace_back(std::move(section));
  }
  uint64_t left_out =
      ResultOf(analysis, {.view = View::kSamples, .listings = true})->total().samples();
  for (const AnnotatedFunction& function : functions) left_out -= function.samples;
  if (left_out != 0) {
    document.parts.emplace_back(Prose(
        absl::StrCat("Other functions have ", left_out, " more samples; --top 0 shows all.")));
  }
  if (functions.empty())
    document.parts.emplace_back(Prose("No sampled function passes the filters."));
  return document;
}

}  // namespace internal

std::string RenderAnnotation(const Analysis& analysis, std::span<const AnnotatedFunction> functions,
                             ReportFormat format) {
  return Render(internal::DocumentOf(analysis, functions, format == ReportFormat::kText), format);
}

}  // namespace pmukit::ibs
