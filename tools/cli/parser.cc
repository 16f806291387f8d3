#include "pmukit/tools/cli/parser.h"

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <string_view>
#include <utility>

#include "CLI/CLI.hpp"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "pmukit/common/text/names.h"
#include "pmukit/common/text/numbers.h"

namespace pmukit::cli {
namespace {

using Words = std::vector<std::string>;

class Cli11Arguments final : public Arguments {
 public:
  Cli11Arguments(CLI::App& app, Invocation& invocation) : app_(app), invocation_(invocation) {}

  void Add(const Spec& spec, bool& flag) override { app_.add_flag(spec.names, flag, spec.help); }

  void Add(const Spec& spec, std::optional<std::string>& text) override {
    AddOption(spec, [&text](const std::string& value) { text = value; });
  }

  void Add(const Spec& spec, std::vector<std::string>& texts) override {
    AddRepeated(spec, [&texts](const std::string& text) { texts.push_back(text); });
  }

  void AddWithOptionalValue(const Spec& spec, std::optional<std::string>& text) override {
    AddOption(spec, [&text](const std::string& value) { text = value; })->expected(0, 1);
  }

  void Add(const Spec& spec, std::optional<uint64_t>& number, uint64_t least) override {
    AddOption(spec, [&number, least, names = spec.names](const std::string& value) {
      number = ValueOrThrow(names, internal::ParseNumber(value));
      if (number < least) {
        throw CLI::ValidationError(names, absl::StrCat("must be at least ", least));
      }
    });
  }

  void AddList(const Spec& spec, std::vector<std::string>& items) override {
    AddItems(spec, [&items](const std::string& item) { items.push_back(item); });
  }

  void AddList(const Spec& spec, std::vector<uint64_t>& numbers) override {
    AddItems(spec, [&numbers, names = spec.names](const std::string& item) {
      numbers.push_back(ValueOrThrow(names, internal::ParseNumber(item)));
    });
  }

  void AddChoice(const Spec& spec, std::vector<std::string> choices, size_t& index) override {
    const Spec described = {spec.names, absl::StrCat(spec.help, " (default: ", choices[index], ")"),
                            absl::StrJoin(choices, "|")};
    AddOption(described,
              [&index, choices = std::move(choices), names = spec.names](const std::string& value) {
                index = ValueOrThrow(names, internal::FindName("value", value, choices));
              });
  }

  void AddChoices(const Spec& spec, std::vector<std::string> choices,
                  std::set<std::string>& chosen) override {
    const std::string usual =
        chosen.empty() ? "" : absl::StrCat(" (default: ", absl::StrJoin(chosen, ","), ")");
    const Spec described = {spec.names, absl::StrCat(spec.help, ", joined by commas", usual),
                            absl::StrJoin(choices, "|")};
    AddItems(described, [&chosen, choices = std::move(choices), names = spec.names,
                         first = std::make_shared<bool>(true)](const std::string& item) {
      if (std::exchange(*first, false)) chosen.clear();
      chosen.insert(choices[ValueOrThrow(names, internal::FindName("value", item, choices))]);
    });
  }

  void AddInput(const Spec& spec, std::string& path) override {
    AddOption({spec.names, spec.help, "", true},
              [&path, &paths = invocation_.input_paths](const std::string& value) {
                path = paths.emplace_back(value);
              });
  }

  void AddInput(const Spec& spec, std::optional<std::string>& path) override {
    AddOption(spec, [&path, &paths = invocation_.input_paths](const std::string& value) {
      path = paths.emplace_back(value);
    });
  }

  void AddInputs(const Spec& spec, std::vector<std::string>& paths) override {
    AddRepeated(spec, [&paths, &all = invocation_.input_paths](const std::string& value) {
      paths.push_back(all.emplace_back(value));
    })->allow_extra_args();
  }

  void AddPage(const Spec& spec, bool& wanted) override {
    AddOption(spec, [&wanted, &path = invocation_.page_path](const std::string& value) {
      wanted = true;
      path = value;
    });
  }

  void AddProgram(const Spec& spec, std::vector<std::string>& words) override {
    AddRepeated(spec, [names = spec.names](const std::string&) {
      throw CLI::ValidationError(names, "put -- before it");
    });
    invocation_.programs[app_.get_name()] = &words;
  }

  void AddResultPath() {
    if (invocation_.programs.contains(app_.get_name())) return;
    AddOption({"-o,--output", "Write the result to FILE, replacing it only when complete", "FILE"},
              [&path = invocation_.output_path](const std::string& value) { path = value; });
  }

 private:
  using Store = std::function<void(const std::string&)>;

  template <typename T>
  static T ValueOrThrow(const std::string& names, const absl::StatusOr<T>& result) {
    if (!result.ok()) throw CLI::ValidationError(names, std::string(result.status().message()));
    return *result;
  }

  // An empty item is most likely an unset variable, so it is not passed over.
  void AddItems(const Spec& spec, const Store& store) {
    AddRepeated(spec, [store, names = spec.names](const std::string& list) {
      for (const std::string_view padded : absl::StrSplit(list, ',')) {
        const std::string item(absl::StripAsciiWhitespace(padded));
        if (item.empty()) throw CLI::ValidationError(names, "the list has an empty item");
        store(item);
      }
    });
  }

  // An option takes one value each time that it is given.
  CLI::Option* AddRepeated(const Spec& spec, const Store& store) {
    const auto store_each = [store](const Words& values) { std::ranges::for_each(values, store); };
    return app_.add_option_function<Words>(spec.names, store_each, spec.help)
        ->type_name(spec.value_name)
        ->required(spec.required)
        ->allow_extra_args(!spec.names.starts_with('-'));
  }

  CLI::Option* AddOption(const Spec& spec, const Store& store) {
    return app_.add_option_function(spec.names, store, spec.help)
        ->type_name(spec.value_name)
        ->required(spec.required);
  }

  CLI::App& app_;
  Invocation& invocation_;
};

// The words that call `app`, such as "pmukit ibs dump".
std::string PathOf(const CLI::App& app) {
  std::string path = app.get_name();
  for (const CLI::App* outer = app.get_parent(); outer != nullptr; outer = outer->get_parent()) {
    path = absl::StrCat(outer->get_name(), " ", path);
  }
  return path;
}

Description Describe(const CLI::App& app) {
  Description command = {app.get_name(), PathOf(app), app.get_description(), app.get_footer()};
  for (const CLI::Option* option : app.get_options()) {
    const auto named = [&](const std::string& names) {
      return Description::Argument{absl::StrSplit(names, ','), option->get_type_name(),
                                   option->get_description(), option->get_expected_max() > 1,
                                   option->get_required()};
    };
    if (option->nonpositional()) {
      command.options.push_back(
          named(option->get_name(/*positional=*/false, /*all_options=*/true)));
    }
    if (option->get_positional())
      command.positionals.push_back(named(option->get_name(/*positional=*/true)));
  }
  for (const CLI::App* sub : app.get_subcommands({})) command.commands.push_back(Describe(*sub));
  return command;
}

std::string Example(const CLI::App& app, const Verb& verb) {
  return absl::StrCat("  ", PathOf(app), " ", verb.name, " ", verb.example, "\n");
}

// Returns an example of each verb. Declaring all options would take longer than most commands do,
// so only the verbs that are among the `words` get theirs, or all if there are none.
std::string Mount(CLI::App& app, const std::vector<Verb>& verbs, std::span<char* const> words,
                  Invocation& invocation) {
  std::string examples;
  for (const Verb& verb : verbs) {
    CLI::App& sub = *app.add_subcommand(verb.name, verb.summary);
    sub.footer("Example:\n" + Example(app, verb));
    sub.callback([&invocation, &verb, &sub] {
      invocation.command = verb.command.get();
      invocation.name = PathOf(sub);
    });
    examples += Example(app, verb);
    const auto is_verb = [&](const char* word) { return absl::EqualsIgnoreCase(word, verb.name); };
    if (!words.empty() && std::ranges::none_of(words, is_verb)) continue;
    Cli11Arguments arguments(sub, invocation);
    verb.command->Declare(arguments);
    if (verb.command->has_result()) arguments.AddResultPath();
  }
  return examples;
}

void Declare(CLI::App& app, const Group& program, std::span<const Group> groups,
             std::span<char* const> words, Invocation& invocation) {
  app.formatter_fn([](const CLI::App* named, const auto&...) { return HelpOf(Describe(*named)); });
  app.ignore_case()->require_subcommand(0, 1);
  app.option_defaults()->ignore_case();
  const std::string version = absl::StrCat(program.name, " ", kVersion);
  app.set_version_flag("--version", version);
  std::string examples = Mount(app, program.verbs, words, invocation);
  for (const Group& group : groups) {
    CLI::App& sub = *app.add_subcommand(group.name, group.summary);
    sub.set_version_flag("--version", version);
    const std::string group_examples = Mount(sub, group.verbs, words, invocation);
    sub.footer("Examples:\n" + group_examples)->require_subcommand(1);
    examples += group_examples;
  }
  app.footer("Examples:\n" + examples)->require_subcommand(1);
}

// CLI11 only says that a subcommand is required where one is misspelt.
std::string Explain(const CLI::App& app, const CLI::ParseError& error) {
  std::vector<std::string> names;
  for (const CLI::App* sub : app.get_subcommands({})) names.push_back(sub->get_name());
  const std::vector<std::string> unknown = app.remaining();
  if (names.empty() || error.get_name() != "RequiredError") return error.what();
  if (unknown.empty()) return absl::StrCat("name a command: ", absl::StrJoin(names, ", "));
  const absl::Status lookup = internal::FindName("command", unknown.front(), names).status();
  return lookup.ok() ? error.what() : std::string(lookup.message());
}

// Last first, as CLI11 takes them. "help" in the place of a command is "--help" at the end.
Words ReversedArguments(int argc, char** argv, std::span<const Group> groups) {
  Words words(argv + std::min(argc, 1), argv + argc);
  auto command = words.begin();
  if (command != words.end() && std::ranges::count(groups, *command, &Group::name) > 0) ++command;
  if (command != words.end() && *command == "help") {
    words.erase(command);
    words.emplace_back("--help");
  }
  return {words.rbegin(), words.rend()};
}

// CLI11 would take words such as "[a,b]" apart, so it never sees a program's. Returns the others'
// count.
int TakeProgram(int argc, char** argv, const Invocation& invocation) {
  char** const dashes = std::find(argv, argv + argc, std::string_view("--"));
  for (char** verb = argv + 1; verb < std::min(dashes, argv + 3) && dashes != argv + argc; ++verb) {
    const auto program = invocation.programs.find(absl::AsciiStrToLower(*verb));
    if (program == invocation.programs.end()) continue;
    program->second->assign(dashes + 1, argv + argc);
    return static_cast<int>(dashes - argv);
  }
  return argc;
}

const CLI::App& DeepestNamed(const CLI::App& app) {
  return app.get_subcommands().empty() ? app : DeepestNamed(*app.get_subcommands().front());
}

}  // namespace

int ReportWrongUsage(std::string_view command_name, std::string_view cause) {
  PrintMessage("error", absl::StrCat(cause, "\nSee '", command_name, " --help'."));
  return 2;
}

Description DescribeProgram(const Group& program, std::span<const Group> groups) {
  Invocation invocation;
  CLI::App app(program.summary, program.name);
  Declare(app, program, groups, {}, invocation);
  return Describe(app);
}

std::variant<Invocation, int> ParseCommandLine(int argc, char** argv, const Group& program,
                                               std::span<const Group> groups) {
  Invocation invocation;
  CLI::App app(program.summary, program.name);
  Declare(app, program, groups, std::span(argv, argc), invocation);
  try {
    app.parse(ReversedArguments(TakeProgram(argc, argv, invocation), argv, groups));
  } catch (const CLI::Success& request) {
    const CLI::App& named = DeepestNamed(app);
    if (named.get_require_subcommand_min() > 0 && !named.remaining().empty()) {
      return ReportWrongUsage(PathOf(named), Explain(named, CLI::RequiredError::Subcommand(1)));
    }
    app.exit(request);
    if (std::cout.flush()) return EXIT_SUCCESS;
    PrintMessage("error", "cannot write to standard output");
    return EXIT_FAILURE;
  } catch (const CLI::ParseError& error) {
    return ReportWrongUsage(PathOf(DeepestNamed(app)), Explain(DeepestNamed(app), error));
  }
  return invocation;
}

}  // namespace pmukit::cli
