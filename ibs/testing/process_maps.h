#ifndef PMUKIT_IBS_TESTING_PROCESS_MAPS_H_
#define PMUKIT_IBS_TESTING_PROCESS_MAPS_H_

#include <cstdint>
#include <optional>
#include <sstream>
#include <string>

#include "pmukit/ibs/testing/capture_writer.h"

namespace pmukit::ibs::test {

// A line of /proc/PID/maps, as perf would record it.
inline std::optional<Mapping> ParseMapping(const std::string& line) {
  std::istringstream fields(line);
  uint64_t start = 0;
  uint64_t end = 0;
  uint64_t offset = 0;
  char dash = 0;
  std::string rights;
  std::string ignored;
  if (!(fields >> std::hex >> start >> dash >> end >> rights >> offset >> ignored >> ignored)) {
    return std::nullopt;
  }
  std::string path = "//anon";
  if (!(fields >> std::ws).eof()) std::getline(fields, path);
  return Mapping{start, end - start, offset, path, rights.find('x') == std::string::npos};
}

}  // namespace pmukit::ibs::test

#endif  // PMUKIT_IBS_TESTING_PROCESS_MAPS_H_
