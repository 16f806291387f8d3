#ifndef PMUKIT_COMMON_HTTP_LOCAL_SERVER_H_
#define PMUKIT_COMMON_HTTP_LOCAL_SERVER_H_

#include <sys/types.h>

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>

#include "absl/status/statusor.h"

namespace pmukit::internal {

struct HttpRequest {
  std::string path;                          // What follows the secret and its slash.
  std::map<std::string, std::string> query;  // Decoded.
};

struct HttpResponse {
  int status = 200;
  std::string type = "text/plain";  // It is always UTF-8.
  std::string body = {};
};

// Answers GET and HEAD on 127.0.0.1, until it is destroyed. A request reaches the handler only if
// its path starts with a random secret, and its Host names this machine, with any port, as through
// `ssh -L`. A request's head is bounded in size and time, and its body is never read.
class LocalServer {
 public:
  // It is called on several threads at once.
  using Handler = std::function<HttpResponse(const HttpRequest&)>;

  // Port 0 is any that is free. Clients wait until Start.
  static absl::StatusOr<std::unique_ptr<LocalServer>> Open(uint16_t port);

  virtual ~LocalServer() = default;

  // Such as "http://127.0.0.1:40123/SECRET/".
  virtual const std::string& address() const = 0;
  // An address for a place where others may see it, such as a browser's arguments. It lacks the
  // secret, and leads to address() only once, only within `lifetime`, and only for a program of
  // `user`. It replaces any earlier one.
  virtual absl::StatusOr<std::string> Invite(std::chrono::seconds lifetime, uid_t user) = 0;
  // Call it once. It returns at once.
  virtual void Start(Handler handler) = 0;
};

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_HTTP_LOCAL_SERVER_H_
