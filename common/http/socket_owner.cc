#include "pmukit/common/http/socket_owner.h"

#include <netinet/in.h>

#include <fstream>
#include <string>

#include "absl/strings/str_format.h"
#include "re2/re2.h"

namespace pmukit::internal {

std::optional<uid_t> OwnerOfConnection(uint16_t from_port, uint16_t to_port) {
  // State 01 is "established". A socket that was closed would be listed as root's.
  const RE2 row(absl::StrFormat(R"(: %1$08X:%2$04X %1$08X:%3$04X 01 \S+ \S+ \S+ +(\d+) )",
                                htonl(INADDR_LOOPBACK), from_port, to_port));
  std::ifstream sockets("/proc/net/tcp");
  for (std::string line; std::getline(sockets, line);) {
    if (uid_t owner = 0; RE2::PartialMatch(line, row, &owner)) return owner;
  }
  return std::nullopt;
}

}  // namespace pmukit::internal
