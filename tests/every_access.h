#ifndef PMUKIT_TESTS_EVERY_ACCESS_H_
#define PMUKIT_TESTS_EVERY_ACCESS_H_

#include <set>
#include <string>
#include <string_view>

namespace pmukit {

// Writes the capture `a`, with `count` SYNTHETIC samples of a miss on each instruction of `binary`
// that has an operand in memory, in the functions whose names match. `binary` lies in the test's
// folder, and the capture names it by `path`, or else by its own.
void SampleEveryAccess(const std::string& binary, std::string_view functions, int count = 1,
                       const std::string& path = "");

// What the samples of `a` touch in the functions that match, each as TYPE.MEMBER, or as `?` if it
// is not known. The stack and the compiler's data are left out.
std::set<std::string> MembersIn(const std::string& functions, const std::string& options = "");

}  // namespace pmukit

#endif  // PMUKIT_TESTS_EVERY_ACCESS_H_
