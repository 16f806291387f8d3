#ifndef PMUKIT_IBS_PAGE_CHOICE_H_
#define PMUKIT_IBS_PAGE_CHOICE_H_

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace pmukit::ibs::internal {

// What the reader of a served page has chosen. The page's address holds it.
class Choice {
 public:
  // By the name of an option, without its dashes. Among changes, an empty value removes one.
  using Values = std::map<std::string, std::string>;

  struct Option {
    const char* name;
    const char* label;
  };
  // The filters of `ibs report` that a page can choose.
  static constexpr Option kFilters[] = {
      {"tid", "Threads"},           {"time", "Time"}, {"symbol", "Function"},
      {"on-stack", "On the stack"}, {"type", "Type"}, {"level", "Level"},
      {"allocation", "Allocation"},
  };
  // These two change only how much is shown.
  static constexpr char kTop[] = "top";
  static constexpr char kUnfolded[] = "unfolded";

  // The command line's filters are `given`, and an address's `query` changes them.
  static absl::StatusOr<Choice> Parse(Values given, const Values& query);

  std::string Of(const std::string& name) const;  // "" if it is not chosen.
  Values Filters() const;
  // The link to the page that differs from this one by `changes`.
  std::string LinkWith(const Values& changes) const;

 private:
  Values given_;
  Values values_;
};

Choice::Values Changed(Choice::Values values, const Choice::Values& changes);

// The regular expression that matches just this name, and the other way round.
std::string PatternOf(std::string_view name);
std::optional<std::string> NameIn(std::string_view pattern);
// Likewise for a function, whose version filters do not see.
std::string PatternOfFunction(std::string_view name);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_PAGE_CHOICE_H_
