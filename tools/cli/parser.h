#ifndef PMUKIT_TOOLS_CLI_PARSER_H_
#define PMUKIT_TOOLS_CLI_PARSER_H_

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "pmukit/tools/cli/command.h"
#include "pmukit/tools/cli/description.h"

namespace pmukit::cli {

inline constexpr std::string_view kVersion = "0.3.0";

// A command whose arguments have been stored.
struct Invocation {
  Command* command = nullptr;
  std::string name;  // Such as "pmukit ibs dump".
  std::vector<std::string> input_paths;
  std::string output_path = "-";
  std::optional<std::string> page_path;
  std::map<std::string, std::vector<std::string>*> programs;  // By the verbs that take one.
};

// `program` has the program's name and summary, and the verbs that need no group's name before
// them. Returns an exit status instead if it printed help, the version or a usage error.
std::variant<Invocation, int> ParseCommandLine(int argc, char** argv, const Group& program,
                                               std::span<const Group> groups);

// With all its commands and their options.
Description DescribeProgram(const Group& program, std::span<const Group> groups);

// Returns the exit status.
int ReportWrongUsage(std::string_view command_name, std::string_view cause);

}  // namespace pmukit::cli

#endif  // PMUKIT_TOOLS_CLI_PARSER_H_
