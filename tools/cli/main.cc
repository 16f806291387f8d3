#include "pmukit/tools/cli/main.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <new>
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
absl::Status ReturnToUsersFolder() {
  const char* const folder = std::getenv("BUILD_WORKING_DIRECTORY");
  if (folder == nullptr || chdir(folder) == 0) return absl::OkStatus();
  return absl::ErrnoToStatus(errno, folder);
}

absl::Status CheckOutputIsNoInput(const Invocation& invocation) {
  if (invocation.output_path == "-") return absl::OkStatus();
  for (const std::string& path : invocation.input_paths) {
    std::error_code ignored;
    if (std::filesystem::equivalent(path == "-" ? "/dev/stdin" : path, invocation.output_path,
                                    ignored)) {
      return absl::InvalidArgumentError(
          absl::StrCat(invocation.output_path, ": is the input too; choose another output file"));
    }
  }
  return absl::OkStatus();
}

bool ReadsPipe(const Invocation& invocation) {
  std::error_code ignored;
  return std::ranges::count(invocation.input_paths, "-") > 0 &&
         std::filesystem::is_fifo("/dev/stdin", ignored);
}

absl::Status Run(const Invocation& invocation) {
  PMUKIT_RETURN_IF_ERROR(ReturnToUsersFolder());
  PMUKIT_RETURN_IF_ERROR(CheckOutputIsNoInput(invocation));
  PMUKIT_ASSIGN_OR_RETURN(const std::unique_ptr<internal::Output> output,
                          internal::Output::Open(invocation.output_path));
  HandleSignals(output->draft_path());
  if (output->draft_path().empty() && ReadsPipe(invocation)) OutlastFirstInterrupt();
  Console console(*output);
  PMUKIT_RETURN_IF_ERROR(invocation.command->Run(console));
  return output->Commit();
}

int Main(int argc, char** argv, const Group& program, std::span<const Group> groups) {
  const std::variant<Invocation, int> parsed = ParseCommandLine(argc, argv, program, groups);
  if (const int* const exit_status = std::get_if<int>(&parsed)) return *exit_status;
  absl::Status status;
  try {
    status = Run(std::get<Invocation>(parsed));
  } catch (const std::bad_alloc&) {
    status = absl::ResourceExhaustedError("out of memory");
  }
  if (status.ok() || absl::IsCancelled(status)) return EXIT_SUCCESS;  // The latter: a closed pipe.
  PrintMessage("error", status.message());
  return EXIT_FAILURE;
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
