// Usage: commands zsh|fish|man [FAMILY]
// Prints a shell's completion or a manual page, from what the commands declare.

#include "pmukit/tools/aie/commands.h"

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <string_view>

#include "pmukit/tools/cell/commands.h"
#include "pmukit/tools/cli/main.h"
#include "pmukit/tools/ebb/commands.h"
#include "pmukit/tools/ibs/commands.h"
#include "pmukit/tools/reference/completion.h"
#include "pmukit/tools/reference/manual_page.h"

int main(int argc, char** argv) {
  namespace cli = pmukit::cli;
  const cli::Description program = cli::DescribeAggregator(
      {cli::IbsFamily(), cli::AieFamily(), cli::CellFamily(), cli::EbbFamily()});
  const std::string_view kind = argc > 1 ? argv[1] : "";
  const auto family =
      std::ranges::find(program.commands, argc > 2 ? argv[2] : "", &cli::Description::name);
  if (kind == "zsh") {
    std::cout << ZshCompletionOf(program);
  } else if (kind == "fish") {
    std::cout << FishCompletionOf(program);
  } else if (kind == "man" && argc == 2) {
    std::cout << ManualPageOf(program);
  } else if (kind == "man" && family != program.commands.end()) {
    std::cout << ManualPageOf(program, *family);
  } else {
    std::cerr << "usage: commands zsh|fish|man [FAMILY]\n";
    return 2;
  }
  return std::cout.flush() ? EXIT_SUCCESS : EXIT_FAILURE;
}
