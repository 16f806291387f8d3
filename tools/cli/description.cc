#include "pmukit/tools/cli/description.h"

#include <span>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"

namespace pmukit::cli {
namespace {

std::string Row(std::string_view name, std::string_view meaning) {
  constexpr int kNameWidth = 28;
  if (name.size() < kNameWidth) return absl::StrFormat("  %-*s%s\n", kNameWidth, name, meaning);
  return absl::StrCat("  ", name, "\n", Row("", meaning));
}

std::string Section(std::string_view heading, std::string_view rows) {
  return rows.empty() ? "" : absl::StrCat("\n", heading, ":\n", rows);
}

std::string RowsOf(std::span<const Description::Argument> arguments) {
  std::string rows;
  for (const Description::Argument& one : arguments) {
    rows += Row(absl::StrCat(absl::StrJoin(one.names, ","), one.value.empty() ? "" : " ", one.value,
                             one.repeats ? " ..." : "", one.required ? " REQUIRED" : ""),
                one.help);
  }
  return rows;
}

}  // namespace

std::string UsageOf(const Description& command) {
  std::string usage = "[OPTIONS]";
  for (const Description::Argument& one : command.positionals) {
    absl::StrAppend(&usage, one.required ? " " : " [", one.names.front(), one.repeats ? "..." : "",
                    one.required ? "" : "]");
  }
  return command.commands.empty() ? usage : usage + " SUBCOMMAND";
}

// Bash completion reads it, and CLI11's own form of it changes from version to version.
std::string HelpOf(const Description& command) {
  std::string commands;
  for (const Description& one : command.commands) commands += Row(one.name, one.summary);
  return absl::StrCat(command.summary, "\nUsage: ", command.path, " ", UsageOf(command), "\n",
                      Section("Positionals", RowsOf(command.positionals)),
                      Section("Options", RowsOf(command.options)), Section("Subcommands", commands),
                      "\n", command.examples, "\n");
}

}  // namespace pmukit::cli
