#ifndef PMUKIT_TOOLS_IBS_GROUPING_ARGUMENTS_H_
#define PMUKIT_TOOLS_IBS_GROUPING_ARGUMENTS_H_

#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "pmukit/ibs/diff/diff.h"
#include "pmukit/ibs/report/report.h"
#include "pmukit/tools/cli/command.h"

namespace pmukit::cli {

// The view, the keys and the measure, as `report` and `diff` take them.
class GroupingArguments {
 public:
  // The names are those of the defaults. A command that records a clock offers only its views.
  void Declare(Arguments& arguments, const char* view, const char* keys_help,
               bool is_of_clock = false);

  absl::StatusOr<ibs::ReportOptions> Parse() const;
  absl::StatusOr<ibs::DiffOptions> ParseForDiff() const;

 private:
  std::vector<ibs::View> views_;
  size_t view_ = 0;  // Of those, or the one after them for the default.
  std::set<std::string> by_ = {"auto"};
  std::optional<std::string> measure_;
  bool children_ = false;
};

// Of --fail-above.
absl::StatusOr<std::optional<double>> ParseLimit(const std::optional<std::string>& text);

}  // namespace pmukit::cli

#endif  // PMUKIT_TOOLS_IBS_GROUPING_ARGUMENTS_H_
