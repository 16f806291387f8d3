#ifndef PMUKIT_TOOLS_CLI_COMMAND_H_
#define PMUKIT_TOOLS_CLI_COMMAND_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "pmukit/common/document/document.h"
#include "pmukit/common/document/report_format.h"
#include "pmukit/common/registers/family.h"
#include "pmukit/tools/cli/console.h"

namespace pmukit::cli {

// Declares a command's arguments. It keeps the parser, which is slow to compile, in one file.
// `names` is "NAME" for a positional argument, or "-x,--long" for an option.
class Arguments {
 public:
  struct Spec {
    std::string names;
    std::string help;
    std::string value_name = {};
    bool required = false;
  };

  virtual ~Arguments() = default;

  virtual void Add(const Spec& spec, bool& flag) = 0;
  virtual void Add(const Spec& spec, std::optional<std::string>& text) = 0;
  virtual void Add(const Spec& spec, std::vector<std::string>& texts) = 0;
  // The text is empty if the option stands alone.
  virtual void AddWithOptionalValue(const Spec& spec, std::optional<std::string>& text) = 0;
  // A decimal or 0x number.
  virtual void Add(const Spec& spec, std::optional<uint64_t>& number, uint64_t least = 0) = 0;
  // Items joined by commas. The option can repeat.
  virtual void AddList(const Spec& spec, std::vector<std::string>& items) = 0;
  virtual void AddList(const Spec& spec, std::vector<uint64_t>& numbers) = 0;
  // `index` starts as the default.
  virtual void AddChoice(const Spec& spec, std::vector<std::string> choices, size_t& index) = 0;
  // A list of them. It replaces what `chosen` starts with.
  virtual void AddChoices(const Spec& spec, std::vector<std::string> choices,
                          std::set<std::string>& chosen) = 0;
  // A required path, or "-". The result is never written over it.
  virtual void AddInput(const Spec& spec, std::string& path) = 0;
  // The same for a file or a folder that need not be given.
  virtual void AddInput(const Spec& spec, std::optional<std::string>& path) = 0;
  // The same for several paths. An option takes all that follow it.
  virtual void AddInputs(const Spec& spec, std::vector<std::string>& paths) = 0;
  // The file that Console::WritePage goes to. It may not be an input either.
  virtual void AddPage(const Spec& spec, bool& wanted) = 0;
  // The words after "--", just as they are. Such a command gets no -o, and may declare its own.
  virtual void AddProgram(const Spec& spec, std::vector<std::string>& words) = 0;
};

// A mistake in the command line that only the command can see.
absl::Status WrongUsage(std::string_view cause);
bool IsWrongUsage(const absl::Status& status);

class Command {
 public:
  virtual ~Command() = default;
  virtual void Declare(Arguments& arguments) = 0;
  virtual absl::Status Run(Console& console) = 0;
  // If not, it gets no -o.
  virtual bool has_result() const { return true; }
};

// A command whose result is a Document. It gets --format.
class ReportCommand : public Command {
 public:
  void Declare(Arguments& arguments) final;
  absl::Status Run(Console& console) final;

 protected:
  ReportFormat format() const { return static_cast<ReportFormat>(format_); }
  bool is_text() const { return format() == ReportFormat::kText; }
  bool is_csv() const { return format() == ReportFormat::kCsv; }

 private:
  virtual void DeclareOwn(Arguments& arguments) = 0;
  virtual absl::StatusOr<internal::Document> MakeDocument(Console& console) = 0;

  size_t format_ = 0;
};

struct Verb {
  std::string name;
  std::string summary;
  std::string example;  // What follows the verb.
  std::shared_ptr<Command> command;
};

struct Group {
  std::string name;
  std::string summary;
  std::vector<Verb> verbs;
};

// For the help of `reg`.
struct RegisterExample {
  std::string name;
  std::string value;
  std::string assignments;
};

// What a hardware family gives to a program.
struct Family {
  Group commands;
  const RegisterFamily* registers;
  RegisterExample register_example;
};

}  // namespace pmukit::cli

#endif  // PMUKIT_TOOLS_CLI_COMMAND_H_
