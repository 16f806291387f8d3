#include "pmukit/tools/reference/manual_page.h"

#include <span>
#include <string_view>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "pmukit/tools/cli/parser.h"

namespace pmukit::cli {
namespace {

constexpr std::string_view kStatuses = R"(.SH EXIT STATUS
.TP
.B 0
The work was done, perhaps with warnings.
.TP
.B 1
The input was refused, or a check found errors.
.TP
.B 2
The command line was wrong.
)";

// As one line of text, whatever it starts with.
std::string Escaped(std::string_view text) {
  return "\\&" +
         absl::StrReplaceAll(text, {{"\\", "\\e"}, {"-", "\\-"}, {"'", "\\(aq"}, {"|", "|\\:"}});
}

std::string Item(std::string_view bold, std::string_view rest, std::string_view meaning) {
  return absl::StrCat(".TP\n\\fB", Escaped(bold), "\\fR", rest.empty() ? "" : " ", Escaped(rest),
                      "\n", Escaped(meaning), ".\n");
}

std::string ItemsOf(std::span<const Description::Argument> arguments) {
  std::string items;
  for (const Description::Argument& one : arguments) {
    if (one.names.back() != "--help")
      items += Item(absl::StrJoin(one.names, ", "), one.value, one.help);
  }
  return items;
}

std::string SectionOf(const Description& verb) {
  std::string text = absl::StrCat(".SS ", Escaped(verb.path), " ", Escaped(UsageOf(verb)), "\n",
                                  Escaped(verb.summary), ".\n", ItemsOf(verb.positionals),
                                  ItemsOf(verb.options), ".PP\n.nf\n");
  for (const std::string_view line : absl::StrSplit(verb.examples, '\n', absl::SkipEmpty())) {
    absl::StrAppend(&text, Escaped(line), "\n");
  }
  return text + ".fi\n";
}

std::string Page(std::string_view name, std::string_view summary, std::string_view synopsis,
                 std::string_view commands, std::string_view others) {
  return absl::StrCat(
      ".TH ", absl::AsciiStrToUpper(name), " 1 \"\" \"pmukit ", kVersion,
      "\"\n.nh\n.ad l\n.SH NAME\n", name, " \\- ", Escaped(summary), "\n.SH SYNOPSIS\n.nf\n",
      synopsis, ".fi\n.SH COMMANDS\n", commands, kStatuses, ".SH SEE ALSO\n", others,
      ".PP\nThe manual is in\n.IR share/doc/pmukit ,\nstarting with\n.IR README.md .\n");
}

std::string Synopsis(std::string_view path) {
  return absl::StrCat("\\fB", Escaped(path), "\\fR COMMAND [OPTIONS]\n");
}

}  // namespace

std::string ManualPageOf(const Description& program) {
  std::string families;
  std::string others;
  for (const Description& group : program.commands) {
    if (&group == &program.commands.back()) break;
    families += Item(group.path, "COMMAND", group.summary);
    absl::StrAppend(&others, ".BR ", program.name, "\\-", group.name, " (1)\n");
  }
  // The last group serves all families, and so has no page of its own.
  for (const Description& verb : program.commands.back().commands) families += SectionOf(verb);
  return Page(program.name, program.summary,
              Synopsis(program.name + " FAMILY") + Synopsis(program.commands.back().path), families,
              others);
}

std::string ManualPageOf(const Description& program, const Description& family) {
  const std::string name = absl::StrCat(program.name, "-", family.name);
  std::string verbs;
  for (const Description& verb : family.commands) verbs += SectionOf(verb);
  return Page(name, family.summary, Synopsis(family.path) + Synopsis(name), verbs,
              absl::StrCat(".BR ", program.name, " (1)\n"));
}

}  // namespace pmukit::cli
