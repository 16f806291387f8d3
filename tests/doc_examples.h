#ifndef PMUKIT_TESTS_DOC_EXAMPLES_H_
#define PMUKIT_TESTS_DOC_EXAMPLES_H_

#include <string>
#include <string_view>
#include <vector>

namespace pmukit {

// Those of a real run differ a little each time.
enum class Figures : bool { kExact, kAny };

// The fenced blocks whose opening line ends in `label`, such as "console".
std::vector<std::string> FencedBlocks(std::string_view pages, std::string_view label);

// Runs a block's commands. "$ " starts one, and "..." stands for output that is left out.
void ExpectPrintsWhatIsShown(std::string_view block, Figures figures = Figures::kExact);

}  // namespace pmukit

#endif  // PMUKIT_TESTS_DOC_EXAMPLES_H_
