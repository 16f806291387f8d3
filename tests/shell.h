#ifndef PMUKIT_TESTS_SHELL_H_
#define PMUKIT_TESTS_SHELL_H_

#include <string>
#include <string_view>

namespace pmukit {

struct Outcome {
  int status;
  std::string out;
  std::string err;
};

// Runs a bash script with pipefail in the test's own folder (see TestPath). The built commands are
// on its PATH, and `examples` leads to the repository's.
Outcome Shell(std::string_view script);

// The output of a script that must succeed and print no message.
std::string Out(std::string_view script);

// The folder of public files for conformance tests. It ends the program if there is none.
std::string Corpus();

}  // namespace pmukit

#endif  // PMUKIT_TESTS_SHELL_H_
