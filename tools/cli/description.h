#ifndef PMUKIT_TOOLS_CLI_DESCRIPTION_H_
#define PMUKIT_TOOLS_CLI_DESCRIPTION_H_

#include <string>
#include <vector>

namespace pmukit::cli {

// What a command declares. Its help, its manual page and its completion are all made from this.
struct Description {
  struct Argument {
    std::vector<std::string> names;  // Such as "-o" and "--output", or "FILE" alone.
    std::string value;               // Such as "N" or "text|json". A flag has none.
    std::string help;
    bool repeats = false;
    bool required = false;
  };

  std::string name;
  std::string path;  // The words that call it, such as "pmukit ibs dump".
  std::string summary;
  std::string examples;  // Lines, under a heading.
  std::vector<Argument> positionals = {};
  std::vector<Argument> options = {};
  std::vector<Description> commands = {};
};

// What follows the command's path, such as "[OPTIONS] FILE...".
std::string UsageOf(const Description& command);

// What --help prints.
std::string HelpOf(const Description& command);

}  // namespace pmukit::cli

#endif  // PMUKIT_TOOLS_CLI_DESCRIPTION_H_
