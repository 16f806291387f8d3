#include "pmukit/tools/ibs/grouping_arguments.h"

#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/ibs/profile/key_table.h"

namespace pmukit::cli {
namespace {

using ibs::View;
using ibs::internal::Stage;

constexpr size_t kViews = static_cast<size_t>(View::kSamples) + 1;

// `last` is the name of the default.
template <typename Items, typename NameOfItem>
std::vector<std::string> Choices(const Items& items, NameOfItem name_of, const char* last) {
  std::vector<std::string> names;
  names.reserve(items.size() + 1);
  for (const auto& item : items) names.emplace_back(name_of(item));
  names.emplace_back(last);
  return names;
}

}  // namespace

void GroupingArguments::Declare(Arguments& arguments, const char* view, const char* keys_help,
                                bool is_of_clock) {
  for (size_t i = 0; i < kViews; ++i) {
    const auto one = static_cast<View>(i);
    if (!is_of_clock || one == View::kSamples || ibs::internal::IsOfMemory(one))
      views_.push_back(one);
  }
  view_ = views_.size();
  arguments.AddChoice({"--view", "What to look into"},
                      Choices(views_, [](View one) { return NameOf(one); }, view), view_);
  arguments.AddChoices(
      {"--by", keys_help},
      Choices(ibs::internal::AllKeys(), [](const auto& row) { return row.name; }, "auto"), by_);
  arguments.Add(
      {"--measure",
       "What counts, such as store_misses, miss_rate or mean (default: the view's own)", "NAME"},
      measure_);
  arguments.Add({"--children", "Count in each group also the samples of all that it called"},
                children_);
}

absl::StatusOr<ibs::ReportOptions> GroupingArguments::Parse() const {
  ibs::ReportOptions options = {.children = children_};
  if (view_ < views_.size()) options.view = views_[view_];
  for (const ibs::internal::KeyRow& row : ibs::internal::AllKeys()) {
    if (by_.contains(std::string(row.name))) options.by.Add(row.key);
  }
  if (by_.contains("auto") && !options.by.empty())
    return WrongUsage("--by auto takes no other key");
  if (children_ && !options.by.empty() && !ibs::internal::Need(options.by, Stage::kCode)) {
    return WrongUsage(
        "--children needs a key that tells code apart: symbol, line, address or binary");
  }
  if (options.view == View::kFetch && by_.contains("page")) {
    return WrongUsage("--by page groups by data, which a fetch does not have");
  }
  if ((options.view == View::kFetch || options.view == View::kBranches) &&
      ibs::internal::Need(options.by, Stage::kData)) {
    return WrongUsage(absl::StrCat(
        "the ", NameOf(*options.view),
        " view is of code, and has no type, member, variable, array, allocation or mapping"));
  }
  if (!measure_) return options;
  const absl::StatusOr<ibs::Measure> measure =
      ibs::ParseMeasure(options.view.value_or(View::kMemory), *measure_);
  if (!measure.ok()) return WrongUsage(absl::StrCat("--measure: ", measure.status().message()));
  options.measure = *measure;
  return options;
}

absl::StatusOr<ibs::DiffOptions> GroupingArguments::ParseForDiff() const {
  PMUKIT_ASSIGN_OR_RETURN(const ibs::ReportOptions chosen, Parse());
  const bool takes_all = chosen.measure && chosen.measure->kind <= ibs::Measure::Kind::kPeriod;
  return ibs::DiffOptions{!chosen.view && takes_all ? ibs::View::kSamples : chosen.view,
                          chosen.by.empty() ? ibs::Key::kSymbol : chosen.by, chosen.measure,
                          chosen.children};
}

absl::StatusOr<std::optional<double>> ParseLimit(const std::optional<std::string>& text) {
  if (!text) return std::nullopt;
  double percent = 0;
  if (absl::SimpleAtod(absl::StripSuffix(*text, "%"), &percent) && percent >= 0) return percent;
  return WrongUsage("--fail-above must be a percentage of 0 or more, such as 5");
}

}  // namespace pmukit::cli
