#include "pmukit/ibs/page/listing.h"

#include <algorithm>
#include <cstddef>
#include <functional>
#include <map>
#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"
#include "pmukit/common/document/row_builder.h"
#include "pmukit/ibs/annotate/listing_rows.h"
#include "pmukit/ibs/annotate/report.h"
#include "pmukit/ibs/page/picks.h"
#include "pmukit/ibs/profile/page_ids.h"

namespace pmukit::ibs::internal {
namespace {

using pmukit::internal::Cell;
using pmukit::internal::Paragraph;
using pmukit::internal::Part;
using pmukit::internal::RowBuilder;
using pmukit::internal::Table;
using enum pmukit::internal::Column::Style;

constexpr size_t kMostLines = 8;
// A row is marked if it has this share of its function, and so much of the hottest row's.
constexpr double kLeastHotShare = 0.05;
constexpr double kLeastHotHeat = 0.5;
// A function without samples has no warm stretch, and is shown whole up to so many instructions.
constexpr size_t kLongestUnsampled = 2000;

class Listing {
 public:
  Listing(const PageInput& input, const AnnotatedFunction& function, std::string id)
      : input_(input),
        function_(function),
        id_(std::move(id)),
        hottest_(&*std::ranges::max_element(function.instructions, {},
                                            [this](const auto& one) { return CostOf(one); })) {}

  void AddLines(std::vector<Part>& parts) const {
    std::vector<Line> lines = SampledLines();
    if (lines.empty()) return;
    const size_t count = lines.size();
    lines.resize(std::min(count, kMostLines));
    RowBuilder rows;
    for (const auto& [sums, hottest] : lines) {
      AddShares(rows.Next(), function_, sums);
      rows.Add("", "Source line, with its totals", SourceRowOf(*hottest), kName)
          .LinkTo(IdOf(*hottest));
      AddHeat(rows, sums, lines.front().sums, "");
    }
    parts.emplace_back(AsListing(rows));
    if (count > lines.size()) {
      parts.emplace_back(pmukit::internal::Prose(absl::StrCat(
          "These are the hottest ", lines.size(), " of ", count, " lines with samples.")));
    }
  }

  void AddInstructions(std::vector<Part>& parts) const {
    const bool is_unfolded =
        input_.served != nullptr && !input_.served->choice.Of(Choice::kUnfolded).empty();
    const bool shows_all = is_unfolded || (function_.samples == 0 &&
                                           function_.instructions.size() <= kLongestUnsampled);
    RowBuilder rows;
    bool has_folds = false;
    for (ListingRow& row : ListingRowsOf(function_, !shows_all)) {
      using enum ListingRow::Kind;
      const AnnotatedInstruction& one = row.figures;
      const bool is_sampled = row.kind == kInstruction && CostOf(one) + one.period > 0;
      has_folds |= row.kind == kFolded;
      AddShares(rows.Next(), function_, one);
      rows.Add("", "Code", std::move(row.code), kName);
      AddData(rows, one, is_sampled);
      AddCauses(rows, one);
      rows.SetId(row.kind == kInstruction && (is_sampled || one.address == hottest_->address)
                     ? IdOf(one)
                     : "");
      AddHeat(rows, is_sampled ? one : AnnotatedInstruction(), *hottest_,
              row.kind == kSource   ? "source"
              : row.kind == kFolded ? "folded"
              : is_sampled          ? ""
                                    : "cold");
    }
    parts.emplace_back(AsListing(rows));
    if (input_.served == nullptr || !(has_folds || is_unfolded)) return;
    const std::string link =
        input_.served->choice.LinkWith({{Choice::kUnfolded, is_unfolded ? "" : "yes"}});
    parts.emplace_back(
        Paragraph{{{.text = is_unfolded ? "Fold the cold stretches" : "Show every instruction",
                    .link = link + "#code"}}});
  }

 private:
  struct Line {
    AnnotatedInstruction sums;
    const AnnotatedInstruction* hottest;
  };

  // What the function's rows are ranked by.
  double CostOf(const AnnotatedInstruction& one) const {
    return function_.miss_latency > 0 ? one.miss_latency : one.period;
  }

  std::string IdOf(const AnnotatedInstruction& one) const {
    return one.address == hottest_->address
               ? id_
               : pmukit::internal::MakeId({id_, absl::StrCat(one.address)});
  }

  // The hottest first.
  std::vector<Line> SampledLines() const {
    std::map<std::string_view, size_t> numbers;
    std::vector<Line> lines;
    for (const AnnotatedInstruction& one : function_.instructions) {
      if (one.line.empty() || CostOf(one) + one.period == 0) continue;
      const auto [number, is_new] = numbers.try_emplace(one.line, lines.size());
      if (is_new) lines.push_back({{}, &one});
      Line& line = lines[number->second];
      AddSums(one, line.sums);
      if (CostOf(one) > CostOf(*line.hottest)) line.hottest = &one;
    }
    std::ranges::stable_sort(lines, std::greater(), [this](const Line& one) {
      return std::pair(CostOf(one.sums), one.sums.period);
    });
    return lines;
  }

  void AddData(RowBuilder& rows, const AnnotatedInstruction& one, bool is_sampled) const {
    std::string label = DataLabelOf(one);
    if (label.empty() && is_sampled) {
      label = absl::StrCat("(",
                           one.text.empty()          ? "no code to read"
                           : one.why_no_type.empty() ? "not inferred"
                                                     : one.why_no_type,
                           ")");
    }
    rows.Add("", "Data", std::move(label))
        .LinkTo(one.type.empty() ? ""
                                 : LinkToType(input_, one.type,
                                              PageIdOfMember(one.type_fingerprint, one.member)));
  }

  void AddHeat(RowBuilder& rows, const AnnotatedInstruction& one,
               const AnnotatedInstruction& hottest, const char* kind) const {
    const double heat = Share(CostOf(one), CostOf(hottest)).value_or(0);
    const bool is_hot =
        heat == 1 || (heat >= kLeastHotHeat && WeightOf(function_, one) >= kLeastHotShare);
    rows.Add("", "", is_hot ? "hot" : kind, kRowClass).Add("", "", heat > 0 ? heat : Cell(), kHeat);
  }

  static Table AsListing(RowBuilder& rows) {
    Table table = rows.Take();
    table.kind = Table::Kind::kListing;
    return table;
  }

  const PageInput& input_;
  const AnnotatedFunction& function_;
  const std::string id_;
  const AnnotatedInstruction* const hottest_;
};

}  // namespace

void AddListing(const PageInput& input, const AnnotatedFunction& function, const std::string& id,
                std::vector<Part>& parts) {
  if (function.instructions.empty()) return;
  const Listing listing(input, function, id);
  listing.AddLines(parts);
  listing.AddInstructions(parts);
}

}  // namespace pmukit::ibs::internal
