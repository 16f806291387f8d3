#ifndef PMUKIT_COMMON_BINARY_PART_FINDER_H_
#define PMUKIT_COMMON_BINARY_PART_FINDER_H_

#include <string>
#include <vector>

namespace pmukit::internal {

// Tells where the other files may lie that a binary's DWARF refers to, the best first. Any thread
// may ask. This one takes their names as they are.
class PartFinder {
 public:
  virtual ~PartFinder() = default;

  // The file to which dwz moved what several binaries have in common. `build_id` is in hex.
  virtual std::vector<std::string> SharedFiles(const std::string& name,
                                               const std::string& /*build_id*/) {
    return {name};
  }
  // A .dwo file, whose name may be relative to the compiler's `directory`.
  virtual std::vector<std::string> SplitFiles(const std::string& name,
                                              const std::string& directory) {
    return {name.starts_with('/') ? name : directory + "/" + name};
  }
  // The .dwp file that has all of those. It gives only files that exist.
  virtual std::vector<std::string> Packages() { return {}; }
};

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_BINARY_PART_FINDER_H_
