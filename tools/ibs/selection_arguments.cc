#include "pmukit/tools/ibs/selection_arguments.h"

#include <cstdlib>
#include <filesystem>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/text/names.h"
#include "pmukit/common/text/numbers.h"
#include "pmukit/common/text/quote.h"
#include "pmukit/ibs/symbols/binary_names.h"
#include "pmukit/ibs/symbols/file_symbols.h"
#include "pmukit/tools/cli/search.h"
#include "re2/re2.h"

namespace pmukit::cli {
namespace {

using Ranges = std::vector<ibs::Filter::Range>;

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

absl::StatusOr<std::vector<ibs::Level>> ParseLevels(const std::vector<std::string>& items) {
  std::vector<std::string> names(ibs::kLevelCount);
  for (size_t i = 0; i < names.size(); ++i) names[i] = NameOf(static_cast<ibs::Level>(i));
  std::vector<ibs::Level> levels;
  for (const std::string& item : items) {
    const absl::StatusOr<size_t> level = internal::FindName("level", item, names);
    if (!level.ok()) return WrongUsage(absl::StrCat("--level: ", level.status().message()));
    levels.push_back(static_cast<ibs::Level>(*level));
  }
  return levels;
}

// Seconds are not read as a double, which would lose nanoseconds.
absl::Status ParseTimes(const std::string& text, ibs::Filter& filter) {
  static constexpr LazyRE2 kTime = {R"(\s*(?:(\+?)(\d{1,10})(?:\.(\d{0,9}))?)?\s*)"};
  const std::vector<std::string_view> ends = absl::StrSplit(text, ',');
  ibs::Filter::Range absolute = {0, UINT64_MAX};
  ibs::Filter::Range from_start = absolute;
  bool is_sound = ends.size() == 2;
  for (size_t i = 0; is_sound && i < 2; ++i) {
    std::string plus;
    std::string whole;
    std::string fraction;
    is_sound = RE2::FullMatch(ends[i], *kTime, &plus, &whole, &fraction);
    fraction.resize(9, '0');
    ibs::Filter::Range& range = plus.empty() ? absolute : from_start;
    if (!whole.empty())
      is_sound &= absl::SimpleAtoi(whole + fraction, i == 0 ? &range.first : &range.second);
  }
  if (!is_sound || absolute.first > absolute.second || from_start.first > from_start.second) {
    return WrongUsage(
        "--time: expected START,END in seconds, as in 5000.1,5000.25, or +1,+2.5 from the first "
        "sample; "
        "either may be left out");
  }
  filter.times = {absolute};
  filter.times_from_start = {from_start};
  return absl::OkStatus();
}

std::optional<std::string> Environment(const char* name) {
  const char* const value = std::getenv(name);
  return value != nullptr && *value != '\0' ? std::optional<std::string>(value) : std::nullopt;
}

// Where debuginfod's client puts it.
std::string DebuginfodCache(const std::string& home) {
  if (const std::optional<std::string> given = Environment("DEBUGINFOD_CACHE_PATH")) return *given;
  std::string legacy = home + "/.debuginfod_client_cache";
  if (std::error_code ignored; std::filesystem::is_directory(legacy, ignored)) return legacy;
  return Environment("XDG_CACHE_HOME").value_or(home + "/.cache") + "/debuginfod_client";
}

}  // namespace

void SelectionArguments::Declare(Arguments& arguments) {
  arguments.Add({"--type", "Only accesses to data whose type's name has a match", "REGEX"}, type_);
  DeclareAllButType(arguments);
}

void SelectionArguments::DeclareAllButType(Arguments& arguments) {
  arguments.AddList({"--pid", "Only these processes, as in 4100,4200", "LIST"}, pids_);
  arguments.AddList({"--tid", "Only these threads, as in 4101,4102", "LIST"}, tids_);
  arguments.AddList({"--on-cpu", "Only these CPUs, as in 0,4-7", "LIST"}, cpus_);
  arguments.Add({"--time",
                 "Only this time, in seconds as 'report' and perf print them, or with + from the "
                 "first sample",
                 "START,END"},
                time_);
  arguments.Add({"--symbol", "Only functions with a name that has a match", "REGEX"}, symbol_);
  arguments.Add({"--event", "Only events whose name has a match", "REGEX"}, event_);
  arguments.Add(
      {"--on-stack", "Only samples with such a function anywhere on their stack", "REGEX"},
      on_stack_);
  arguments.Add({"--binary", "Only binaries whose path has a match", "REGEX"}, binary_);
  arguments.Add({"--comm", "Only commands: threads or processes whose name has a match", "REGEX"},
                command_);
  arguments.Add({"--allocation",
                 "Only accesses to objects allocated at a FILE:LINE that has a match", "REGEX"},
                allocation_);
  arguments.AddList(
      {"--level", "Only accesses that these levels served, as in l3,local_dram", "LIST"}, levels_);
  arguments.Add({"--user", "Only user code"}, user_);
  arguments.Add({"--kernel", "Only kernel code"}, kernel_);
  arguments.Add({"--inline", "Take inlined functions as functions of their own"}, inlined_);
  arguments.Add({"--symfs", "Where the recording machine's files are (default: /)", "DIR"}, symfs_);
  arguments.AddInput({"--kallsyms", "A copy of that machine's /proc/kallsyms", "FILE"}, kallsyms_);
  arguments.Add({"--buildid-dir", "perf's cache of binaries (default: ~/.debug)", "DIR"}, cache_);
  arguments.AddList(
      {"--debug-dir", "More folders with debug files, .dwo files or binaries", "LIST"},
      debug_folders_);
}

std::map<std::string, std::string> SelectionArguments::Choices() const {
  std::map<std::string, std::string> choices;
  for (const auto& [name, list] : {std::pair("tid", &tids_), std::pair("level", &levels_)}) {
    if (!list->empty()) choices[name] = absl::StrJoin(*list, ",");
  }
  for (const auto& [name, text] :
       {std::pair("time", &time_), std::pair("symbol", &symbol_), std::pair("on-stack", &on_stack_),
        std::pair("type", &type_), std::pair("allocation", &allocation_)}) {
    if (*text) choices[name] = **text;
  }
  return choices;
}

absl::StatusOr<ibs::Filter> SelectionArguments::FilterWith(
    const std::map<std::string, std::string>& choices) const {
  using Text = std::optional<std::string>;
  const auto chosen = [&](const char* name) {
    return choices.contains(name) ? Text(choices.at(name)) : std::nullopt;
  };
  const auto items = [&](const char* name) -> std::vector<std::string> {
    if (!choices.contains(name)) return {};
    return absl::StrSplit(choices.at(name), ',');
  };
  ibs::Filter filter;
  PMUKIT_ASSIGN_OR_RETURN(filter.pids, ParseRanges("--pid", pids_));
  PMUKIT_ASSIGN_OR_RETURN(filter.tids, ParseRanges("--tid", items("tid")));
  PMUKIT_ASSIGN_OR_RETURN(filter.cpus, ParseRanges("--on-cpu", cpus_));
  PMUKIT_ASSIGN_OR_RETURN(filter.levels, ParseLevels(items("level")));
  if (const Text time = chosen("time")) PMUKIT_RETURN_IF_ERROR(ParseTimes(*time, filter));
  for (const auto& [pattern, test] :
       {std::pair(chosen("symbol"), &filter.symbol), std::pair(event_, &filter.event),
        std::pair(chosen("on-stack"), &filter.on_stack), std::pair(binary_, &filter.binary),
        std::pair(command_, &filter.command), std::pair(chosen("type"), &filter.type),
        std::pair(chosen("allocation"), &filter.allocation)}) {
    PMUKIT_ASSIGN_OR_RETURN(*test, pattern ? SearchFor(pattern) : Search());
  }
  if (user_ && kernel_)
    return WrongUsage("--user and --kernel leave nothing; give one, or neither");
  if (user_ || kernel_) filter.in_kernel = kernel_;
  return filter;
}

absl::StatusOr<ibs::Selection> SelectionArguments::Parse() {
  ibs::Selection selection;
  PMUKIT_ASSIGN_OR_RETURN(selection.filter, FilterWith(Choices()));
  selection.inlined = inlined_;
  const std::string home = Environment("HOME").value_or("");
  ibs::SymbolPaths paths = {symfs_.value_or(""), cache_.value_or(home + "/.debug"), kallsyms_,
                            debug_folders_, DebuginfodCache(home)};

  PMUKIT_ASSIGN_OR_RETURN(symbols_, OpenFileSymbols(std::move(paths)));
  selection.symbols = symbols_.get();
  return selection;
}

// Each is an option, or that and its value after a space.
std::vector<std::string> SelectionArguments::FixedFilters() const {
  std::vector<std::string> filters;
  for (const auto& [name, list] : {std::pair("--pid ", &pids_), std::pair("--on-cpu ", &cpus_)}) {
    if (!list->empty()) filters.push_back(name + absl::StrJoin(*list, ","));
  }
  for (const auto& [name, text] : {std::pair("--event ", &event_), std::pair("--binary ", &binary_),
                                   std::pair("--comm ", &command_)}) {
    if (*text) filters.push_back(name + **text);
  }
  if (user_ || kernel_) filters.emplace_back(user_ ? "--user" : "--kernel");
  return filters;
}

std::vector<std::string> SelectionArguments::Filters() const {
  std::vector<std::string> filters = FixedFilters();
  for (const auto& [name, value] : Choices())
    filters.push_back(absl::StrCat("--", name, " ", value));
  return filters;
}

std::vector<std::string> SelectionArguments::FixedWords() const {
  std::vector<std::string> words;
  for (const std::string& filter : FixedFilters()) {
    for (const std::string_view word : absl::StrSplit(filter, absl::MaxSplits(' ', 1)))
      words.emplace_back(word);
  }
  if (inlined_) words.emplace_back("--inline");
  for (const auto& [name, path] :
       {std::pair("--symfs", &symfs_), std::pair("--kallsyms", &kallsyms_),
        std::pair("--buildid-dir", &cache_)}) {
    if (*path) words.insert(words.end(), {name, **path});
  }
  for (const std::string& folder : debug_folders_)
    words.insert(words.end(), {"--debug-dir", folder});
  return words;
}

absl::Status SelectionArguments::Finish(const internal::Diagnostics& diagnostics,
                                        Console& console) const {
  internal::Diagnostics all = symbols_->diagnostics();
  all.Merge(diagnostics);
  console.Warn(all.Messages());
  return console.RefuseToReplace(symbols_->files_read());
}

}  // namespace pmukit::cli
