#ifndef PMUKIT_TOOLS_IBS_SELECTION_ARGUMENTS_H_
#define PMUKIT_TOOLS_IBS_SELECTION_ARGUMENTS_H_

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "pmukit/ibs/stream/selection.h"
#include "pmukit/tools/cli/command.h"

namespace pmukit::cli {

// The filters, and where to find symbols.
class SelectionArguments {
 public:
  void Declare(Arguments& arguments);
  // For a command whose --type is no filter.
  void DeclareAllButType(Arguments& arguments);

  // The result lives as long as this does.
  absl::StatusOr<ibs::Selection> Parse();
  // Those that were given, as they were typed.
  std::vector<std::string> Filters() const;
  std::vector<std::string> FixedFilters() const;  // Of those, all that a page cannot choose.
  // The words that give these arguments again, but for the filters that a page can choose.
  std::vector<std::string> FixedWords() const;
  // Those others, by their names without the dashes, if they were given.
  std::map<std::string, std::string> Choices() const;
  // The filter, with `choices` in place of those.
  absl::StatusOr<ibs::Filter> FilterWith(const std::map<std::string, std::string>& choices) const;
  bool is_inlined() const { return inlined_; }
  bool filters_symbols() const { return symbol_.has_value(); }
  bool needs_sorted_samples() const { return time_ && time_->find('+') != std::string::npos; }
  // After the work: gives its warnings together with those about names, and fails if an output
  // would replace a file that was read.
  absl::Status Finish(const internal::Diagnostics& diagnostics, Console& console) const;

 private:
  std::vector<std::string> pids_;
  std::vector<std::string> tids_;
  std::vector<std::string> cpus_;
  std::vector<std::string> levels_;
  std::optional<std::string> time_;
  std::optional<std::string> symbol_;
  std::optional<std::string> event_;
  std::optional<std::string> binary_;
  std::optional<std::string> command_;
  std::optional<std::string> on_stack_;
  std::optional<std::string> type_;
  std::optional<std::string> allocation_;
  bool user_ = false;
  bool kernel_ = false;
  bool inlined_ = false;
  std::optional<std::string> symfs_;
  std::optional<std::string> kallsyms_;
  std::optional<std::string> cache_;
  std::vector<std::string> debug_folders_;
  std::unique_ptr<ibs::SymbolSource> symbols_;
};

}  // namespace pmukit::cli

#endif  // PMUKIT_TOOLS_IBS_SELECTION_ARGUMENTS_H_
