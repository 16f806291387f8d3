#include "pmukit/tools/cli/main.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <span>
#include <system_error>
#include <variant>

#include "absl/strings/str_cat.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/io/output.h"
#include "pmukit/tools/cli/files.h"
#include "pmukit/tools/cli/parser.h"
#include "pmukit/tools/cli/reg_commands.h"
#include "pmukit/tools/cli/signals.h"

namespace pmukit::cli {
namespace {

// Static objects and the lists of commands are made before Main is called.
[[gnu::constructor(101)]] void BeforeAnyAllocation() { HandleOutOfMemory(); }

// `bazel run` starts programs in their runfiles, but paths are relative to where it was typed.
// A script that Bazel started passes the variable on, and may have chosen a folder of its own.
absl::Status ReturnToUsersFolder() {
  const char* const folder = std::getenv("BUILD_WORKING_DIRECTORY");
  std::error_code ignored;
  const bool in_runfiles =
      std::filesystem::current_path(ignored).parent_path().extension() == ".runfiles";
  if (folder == nullptr || !in_runfiles || chdir(folder) == 0) return absl::OkStatus();
  return absl::ErrnoToStatus(errno, folder);
}

bool ReadsPipe(const Invocation& invocation) {
  std::error_code ignored;
  return std::ranges::count(invocation.input_paths, "-") > 0 &&
         std::filesystem::is_fifo("/dev/stdin", ignored);
}

// Returns the exit status.
absl::StatusOr<int> Run(const Invocation& invocation) {
  PMUKIT_RETURN_IF_ERROR(ReturnToUsersFolder());
  PMUKIT_RETURN_IF_ERROR(CheckOutputsStandAlone(invocation));
  PMUKIT_ASSIGN_OR_RETURN(const std::unique_ptr<internal::Output> output,
                          internal::Output::Open(invocation.output_path));
  std::unique_ptr<internal::Output> page;
  if (invocation.page_path) {
    HandleSignals(output->draft_path(), "");  // Opening the page can run out of memory.
    PMUKIT_ASSIGN_OR_RETURN(page, internal::Output::Open(*invocation.page_path));
  }
  HandleSignals(output->draft_path(), page ? page->draft_path() : "");
  if (output->draft_path().empty() && !page && ReadsPipe(invocation)) OutlastFirstInterrupt();
  Console console(*output, page.get(), [&](const std::vector<std::string>& paths_read) {
    PMUKIT_RETURN_IF_ERROR(CheckIsNotRead(*output, paths_read));
    return page ? CheckIsNotRead(*page, paths_read) : absl::OkStatus();
  });
  console.Warn(RepeatedInputs(invocation));
  const absl::Status status = invocation.command->Run(console);
  if (!absl::IsCancelled(status)) {
    PMUKIT_RETURN_IF_ERROR(status.ok() ? output->Commit() : status);
    PMUKIT_RETURN_IF_ERROR(page ? page->Commit() : absl::OkStatus());
  } else if (page) {
    return absl::AbortedError("a pipe was closed, so not all the results were written");
  }
  return console.exit_status();
}

Group Aggregator() {
  return {"pmukit", "Set up hardware performance monitors, and decode what they record", {}};
}

std::vector<Group> GroupsOf(const std::vector<Family>& families) {
  std::vector<Group> groups(families.size());
  std::ranges::transform(families, groups.begin(), &Family::commands);
  groups.push_back(RegCommands(families));
  return groups;
}

int Main(int argc, char** argv, const Group& program, std::span<const Group> groups) {
  const std::variant<Invocation, int> parsed = ParseCommandLine(argc, argv, program, groups);
  if (const int* const exit_status = std::get_if<int>(&parsed)) return *exit_status;
  const Invocation& invocation = std::get<Invocation>(parsed);
  const absl::StatusOr<int> exit_status = Run(invocation);
  const absl::Status& failure = exit_status.status();
  if (IsWrongUsage(failure)) return ReportWrongUsage(invocation.name, failure.message());
  if (!failure.ok()) PrintMessage("error", failure.message());
  // Returning would free what the command holds piece by piece, which the system does far faster.
  std::exit(exit_status.value_or(EXIT_FAILURE));
}

}  // namespace

int AggregatorMain(int argc, char** argv, const std::vector<Family>& families) {
  return Main(argc, argv, Aggregator(), GroupsOf(families));
}

Description DescribeAggregator(const std::vector<Family>& families) {
  return DescribeProgram(Aggregator(), GroupsOf(families));
}

int FamilyMain(int argc, char** argv, const Family& family) {
  Group program = family.commands;
  program.name = absl::StrCat("pmukit-", program.name);
  const Group groups[] = {RegCommands({family})};
  return Main(argc, argv, program, groups);
}

}  // namespace pmukit::cli
