#include "pmukit/tools/cli/main.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <new>
#include <set>
#include <span>
#include <system_error>
#include <variant>

#include "absl/strings/str_cat.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/io/output.h"
#include "pmukit/tools/cli/parser.h"
#include "pmukit/tools/cli/reg_commands.h"
#include "pmukit/tools/cli/signals.h"

namespace pmukit::cli {
namespace {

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

absl::Status CheckOutputsStandAlone(const Invocation& invocation) {
  std::vector<std::string> outputs = invocation.further_output_paths;
  if (invocation.output_path != "-") outputs.push_back(invocation.output_path);
  std::set<std::filesystem::path> places;
  for (const std::string& output : outputs) {
    std::error_code ignored;
    if (!places
             .insert(std::filesystem::weakly_canonical(std::filesystem::absolute(output, ignored),
                                                       ignored))
             .second) {
      return absl::InvalidArgumentError(output + ": is named for two outputs");
    }
    for (const std::string& input : invocation.input_paths) {
      if (!std::filesystem::equivalent(input == "-" ? "/dev/stdin" : input, output, ignored))
        continue;
      return absl::InvalidArgumentError(output + ": is an input too; choose another output file");
    }
  }
  return absl::OkStatus();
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
  HandleSignals(output->draft_path());
  if (output->draft_path().empty() && ReadsPipe(invocation)) OutlastFirstInterrupt();
  Console console(*output);
  const absl::Status status = invocation.command->Run(console);
  if (!absl::IsCancelled(status)) {  // That is a closed pipe.
    PMUKIT_RETURN_IF_ERROR(status.ok() ? output->Commit() : status);
  }
  return console.failed() ? EXIT_FAILURE : EXIT_SUCCESS;
}

int Main(int argc, char** argv, const Group& program, std::span<const Group> groups) {
  const std::variant<Invocation, int> parsed = ParseCommandLine(argc, argv, program, groups);
  if (const int* const exit_status = std::get_if<int>(&parsed)) return *exit_status;
  absl::StatusOr<int> exit_status;
  try {
    exit_status = Run(std::get<Invocation>(parsed));
  } catch (const std::bad_alloc&) {
    exit_status = absl::ResourceExhaustedError("out of memory");
  }
  if (!exit_status.ok()) PrintMessage("error", exit_status.status().message());
  return exit_status.value_or(EXIT_FAILURE);
}

}  // namespace

int AggregatorMain(int argc, char** argv, const std::vector<Family>& families) {
  std::vector<Group> groups(families.size());
  std::ranges::transform(families, groups.begin(), &Family::commands);
  groups.push_back(RegCommands(families));
  return Main(argc, argv,
              {"pmukit", "Set up hardware performance monitors, and decode what they record", {}},
              groups);
}

int FamilyMain(int argc, char** argv, const Family& family) {
  Group program = family.commands;
  program.name = absl::StrCat("pmukit-", program.name);
  const Group groups[] = {RegCommands({family})};
  return Main(argc, argv, program, groups);
}

}  // namespace pmukit::cli
