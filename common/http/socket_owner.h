#ifndef PMUKIT_COMMON_HTTP_SOCKET_OWNER_H_
#define PMUKIT_COMMON_HTTP_SOCKET_OWNER_H_

#include <sys/types.h>

#include <cstdint>
#include <optional>

namespace pmukit::internal {

// The user whose socket is connected from one port of 127.0.0.1 to another, if Linux lists it.
std::optional<uid_t> OwnerOfConnection(uint16_t from_port, uint16_t to_port);

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_HTTP_SOCKET_OWNER_H_
