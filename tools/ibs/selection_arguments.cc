#include "pmukit/tools/ibs/selection_arguments.h"

#include <cstdlib>
#include <utility>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/text/numbers.h"
#include "pmukit/common/text/quote.h"
#include "pmukit/ibs/symbols/binary_loader.h"
#include "pmukit/ibs/symbols/file_symbols.h"
#include "pmukit/tools/cli/search.h"
#include "re2/re2.h"

namespace pmukit::cli {
namespace {

using Ranges = std::vector<ibs::Filter::Range>;

constexpr size_t kMostWarnings = 20;

absl::StatusOr<Ranges> ParseRanges(std::string_view option, const std::vector<std::string>& items) {
  Ranges ranges;
  for (const std::string& item : items) {
    const std::vector<std::string_view> ends = absl::StrSplit(item, absl::MaxSplits('-', 1));
    const absl::StatusOr<uint64_t> first = internal::ParseNumber(ends.front());
    const absl::StatusOr<uint64_t> last = internal::ParseNumber(ends.back());
    if (!first.ok() || !last.ok() || *first > *last) {
      return WrongUsage(absl::StrCat(option, ": ", internal::Quoted(item),
                                     " is neither a number nor a range, as in 0,4-7"));
    }
    ranges.emplace_back(*first, *last);
  }
  return ranges;
}

// Seconds are not read as a double, which would lose nanoseconds.
absl::StatusOr<Ranges> ParseTimes(const std::optional<std::string>& text) {
  if (!text) return Ranges();
  static constexpr LazyRE2 kTimes = {
      R"(\s*(?:(\d{1,10})(?:\.(\d{0,9}))?)?\s*,\s*(?:(\d{1,10})(?:\.(\d{0,9}))?)?\s*)"};
  std::string parts[4];
  const auto nanoseconds = [](const std::string& whole, std::string fraction,
                              uint64_t unless_given) {
    fraction.resize(9, '0');
    uint64_t time = 0;
    return !whole.empty() && absl::SimpleAtoi(whole + fraction, &time) ? time : unless_given;
  };
  if (RE2::FullMatch(*text, *kTimes, &parts[0], &parts[1], &parts[2], &parts[3])) {
    const ibs::Filter::Range range = {nanoseconds(parts[0], parts[1], 0),
                                      nanoseconds(parts[2], parts[3], UINT64_MAX)};
    if (range.first <= range.second) return Ranges{range};
  }
  return WrongUsage(
      "--time: expected START,END in seconds, as in 5000.1,5000.25; either may be left out");
}

}  // namespace

void SelectionArguments::Declare(Arguments& arguments) {
  arguments.AddList({"--pid", "Only these processes, as in 4100,4200", "LIST"}, pids_);
  arguments.AddList({"--on-cpu", "Only these CPUs, as in 0,4-7", "LIST"}, cpus_);
  arguments.Add(
      {"--time", "Only this time, in seconds as 'report' and perf print them", "START,END"}, time_);
  arguments.Add({"--symbol", "Only functions whose name has a match", "REGEX"}, symbol_);
  arguments.Add({"--event", "Only events whose name has a match", "REGEX"}, event_);
  arguments.Add({"--symfs", "Where the recording machine's files are (default: /)", "DIR"}, symfs_);
  arguments.AddInput({"--kallsyms", "A copy of that machine's /proc/kallsyms", "FILE"}, kallsyms_);
  arguments.Add({"--buildid-dir", "perf's cache of binaries (default: ~/.debug)", "DIR"}, cache_);
}

absl::StatusOr<ibs::Selection> SelectionArguments::Parse() {
  ibs::Selection selection;
  PMUKIT_ASSIGN_OR_RETURN(selection.filter.pids, ParseRanges("--pid", pids_));
  PMUKIT_ASSIGN_OR_RETURN(selection.filter.cpus, ParseRanges("--on-cpu", cpus_));
  PMUKIT_ASSIGN_OR_RETURN(selection.filter.times, ParseTimes(time_));
  PMUKIT_ASSIGN_OR_RETURN(selection.filter.symbol, symbol_ ? SearchFor(symbol_) : Search());
  PMUKIT_ASSIGN_OR_RETURN(selection.filter.event, event_ ? SearchFor(event_) : Search());
  const char* const home = std::getenv("HOME");
  ibs::SymbolPaths paths = {symfs_.value_or(""),
                            cache_.value_or(absl::StrCat(home != nullptr ? home : "", "/.debug")),
                            kallsyms_};

  PMUKIT_ASSIGN_OR_RETURN(symbols_, OpenFileSymbols(std::move(paths)));
  selection.symbols = symbols_.get();
  return selection;
}

absl::Status SelectionArguments::FinishSymbols(Console& console) const {
  std::vector<std::string> warnings = symbols_->warnings();
  if (warnings.size() > kMostWarnings + 1) {
    warnings[kMostWarnings] =
        absl::StrCat("no symbols for ", warnings.size() - kMostWarnings, " more binaries");
    warnings.resize(kMostWarnings + 1);
  }
  console.Warn(warnings);
  return console.RefuseToReplace(symbols_->parallel_loader()->files_read());
}

}  // namespace pmukit::cli
