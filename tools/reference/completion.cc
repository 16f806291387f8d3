#include "pmukit/tools/reference/completion.h"

#include <string_view>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"

namespace pmukit::cli {
namespace {

// Both scripts turn the words so far into a command's path, and then offer what it declares.

constexpr std::string_view kZshStart = R"zsh(
local command=${${words[1]:t}/-/ }
[[ ${words[2]} == reg && $CURRENT -gt 2 ]] && command=pmukit
while (( CURRENT > 2 )) && [[ $command != *\ *\ * ]]; do
  command+=" ${words[2]}"
  shift words
  (( CURRENT-- ))
done
case $command in
)zsh";

constexpr std::string_view kFishStart = R"fish(function __pmukit_is
    set -l words (commandline -opc)
    set -l start (string split - (basename $words[1]))
    test "$words[2]" = reg; and set start pmukit
    set -l path $start $words[2..]
    test "$path[1..3]" = "$argv"
end
)fish";

std::vector<std::string> ProgramsOf(const Description& program) {
  std::vector<std::string> names = {program.name};
  for (const Description& group : program.commands) {
    if (&group != &program.commands.back())
      names.push_back(absl::StrCat(program.name, "-", group.name));
  }
  return names;
}

// Such as "text json", or "" unless its value is a choice.
std::string ChoicesOf(const Description::Argument& option) {
  return absl::StrContains(option.value, '|') ? absl::StrReplaceAll(option.value, {{"|", " "}})
                                              : "";
}

std::string ForZsh(std::string_view text) {
  return absl::StrCat("'", absl::StrReplaceAll(text, {{"'", R"('\'')"}}), "'");
}

void AddForZsh(const Description& command, std::string& script) {
  absl::StrAppend(&script, "  ", ForZsh(command.path), ")\n    _arguments -S");
  const auto plain = [](std::string_view text) {
    return absl::StrReplaceAll(text, {{"\\", "\\\\"}, {"[", "\\["}, {"]", "\\]"}, {":", "\\:"}});
  };
  for (const Description::Argument& option : command.options) {
    const std::string choices = ChoicesOf(option);
    const std::string value =
        option.value.empty() ? ""
                             : absl::StrCat(":", plain(option.value),
                                            choices.empty() ? ":_files" : ":(" + choices + ")");
    for (const std::string& name : option.names) {
      const char* const joint = value.empty() ? "" : name.starts_with("--") ? "=" : "+";
      absl::StrAppend(&script, " \\\n      ",
                      ForZsh(absl::StrCat(option.repeats ? "*" : "", name, joint, "[",
                                          plain(option.help), "]", value)));
    }
  }
  std::string verbs;
  for (const Description& verb : command.commands) {
    absl::StrAppend(&verbs, " ", verb.name, "\\:\"", plain(verb.summary), "\"");
  }
  absl::StrAppend(&script, " \\\n      ",
                  ForZsh(verbs.empty() ? "*:file:_files" : "1:command:((" + verbs.substr(1) + "))"),
                  "\n    ;;\n");
  for (const Description& verb : command.commands) AddForZsh(verb, script);
}

std::string ForFish(std::string_view text) {
  return absl::StrCat("'", absl::StrReplaceAll(text, {{"\\", "\\\\"}, {"'", "\\'"}}), "'");
}

void AddForFish(const Description& command, std::string& script) {
  const std::string start =
      absl::StrCat("    complete -c $program -n '__pmukit_is ", command.path, "'");
  for (const Description::Argument& option : command.options) {
    script += start;
    for (const std::string& name : option.names) {
      absl::StrAppend(&script,
                      name.starts_with("--") ? " -l " + name.substr(2) : " -s " + name.substr(1));
    }
    const std::string choices = ChoicesOf(option);
    absl::StrAppend(&script,
                    option.value.empty() ? ""
                    : choices.empty()    ? " -r"
                                         : " -x -a " + ForFish(choices),
                    " -d ", ForFish(option.help), "\n");
  }
  for (const Description& verb : command.commands) {
    absl::StrAppend(&script, start, " -f -a ", verb.name, " -d ", ForFish(verb.summary), "\n");
    AddForFish(verb, script);
  }
}

}  // namespace

std::string ZshCompletionOf(const Description& program) {
  std::string script =
      absl::StrCat("#compdef ", absl::StrJoin(ProgramsOf(program), " "), kZshStart);
  AddForZsh(program, script);
  return script + "esac\n";
}

std::string FishCompletionOf(const Description& program) {
  std::string script =
      absl::StrCat(kFishStart, "for program in ", absl::StrJoin(ProgramsOf(program), " "), "\n");
  AddForFish(program, script);
  return script + "end\n";
}

}  // namespace pmukit::cli
