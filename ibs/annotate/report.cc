#include "pmukit/ibs/annotate/report.h"

#include <algorithm>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "pmukit/common/document/row_builder.h"
#include "pmukit/common/document/writer.h"
#include "pmukit/common/text/numbers.h"
#include "pmukit/common/text/short_name.h"
#include "pmukit/ibs/profile/data_site.h"
#include "pmukit/ibs/profile/page_ids.h"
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

void AddForPeople(RowBuilder& rows, const AnnotatedFunction& function,
                  const AnnotatedInstruction& one, std::string code) {
  rows.Next()
      .Add("", "Samples", one.samples != 0 ? one.samples : Cell())
      .Add("", "Share", one.samples != 0 ? Share(one.period, function.period) : Cell(), kPercent)
      .Add("", "Miss latency",
           one.miss_latency > 0 ? Share(one.miss_latency, function.miss_latency) : Cell(), kPercent)
      .Add("", "On memory", WaitShareOf(function, one), kPercent)
      .Add("", "Mean", one.mean_latency, kTenths)
      .Add("", "Level", LevelOf(one))
      .Add("", "Mispredicted", one.mispredicted)
      .Add("", "Data",
           InArray(one.member.empty()
                       ? pmukit::internal::ShortName(one.type)
                       : absl::StrCat(pmukit::internal::ShortName(one.type), ".", one.member),
                   one.array))
      .LinkTo(one.type.empty() ? "" : PageIdOfMember(one.type_fingerprint, one.member))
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
      .Add("member", "", Cell::UnlessEmpty(one.member))
      .Add("array", "", Cell::UnlessEmpty(one.array))
      .Add("wait_share", "", WaitShareOf(function, one));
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

Table ListingTable(const AnnotatedFunction& function, size_t reach) {
  RowBuilder rows;
  const auto add_text = [&](std::string text) {
    AddForPeople(rows, function, {}, std::move(text));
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
  }
  Table table = rows.Take();
  table.kind = Table::Kind::kListing;
  return table;
}

std::string CaptionOf(const AnnotatedFunction& function, double all_miss_latency) {
  return absl::StrCat(function.samples, function.samples == 1 ? " sample" : " samples",
                      all_miss_latency > 0
                          ? absl::StrFormat(", with %.1f%% of the miss latency",
                                            100 * function.miss_latency / all_miss_latency)
                          : "",
                      ", in ", function.binary);
}

Document DocumentOf(const Analysis& analysis, std::span<const AnnotatedFunction> functions,
                    bool for_people) {
  Document document = SummaryOf(analysis);
  document.parts.emplace_back(NestedTable(functions));
  document.csv = FlatTable(functions);
  if (!for_people) return document;
  for (const AnnotatedFunction& function : functions) {
    Section section = {absl::StrCat(function.name, ": ", CaptionOf(function, 0))};
    section.parts.emplace_back(ListingTable(function));
    document.parts.emplace_back(std::move(section));
  }
  uint64_t left_out = ResultOf(analysis, kListingQueries[0])->total().samples();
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
