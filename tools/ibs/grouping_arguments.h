#ifndef PMUKIT_TOOLS_IBS_GROUPING_ARGUMENTS_H_
#define PMUKIT_TOOLS_IBS_GROUPING_ARGUMENTS_H_

#include <cstddef>
#include <optional>
#include <set>
#include <string>

#include "absl/status/statusor.h"
#include "pmukit/ibs/diff/diff.h"
#include "pmukit/ibs/report/report.h"
#include "pmukit/tools/cli/command.h"

namespace pmukit::cli {

// The view, the keys and the measure, as `report` and `diff` take them.
class GroupingArguments {
 public:
  // The names are those of the defaults.
  void Declare(Arguments& arguments, const char* view, const char* keys_help);

  absl::StatusOr<ibs::ReportOptions> Parse() const;
  absl::StatusOr<ibs::DiffOptions> ParseForDiff() const;

 private:
  size_t view_ = 0;
  std::set<std::string> by_ = {"auto"};
  std::optional<std::string> measure_;
  bool children_ = false;
};

// Of --fail-above.
absl::StatusOr<std::optional<double>> ParseLimit(const std::optional<std::string>& text);

}  // namespace pmukit::cli

#endif  // PMUKIT_TOOLS_IBS_GROUPING_ARGUMENTS_H_
