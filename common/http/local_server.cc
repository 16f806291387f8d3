#include "pmukit/common/http/local_server.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/random.h>
#include <sys/socket.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <mutex>
#include <string_view>
#include <thread>
#include <utility>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "httplib.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/http/socket_owner.h"
#include "re2/re2.h"

namespace pmukit::internal {
namespace {

using Clock = std::chrono::steady_clock;

constexpr char kLoopback[] = "127.0.0.1";
constexpr size_t kSecretBytes = 16;
constexpr size_t kMostHeadBytes = 32 << 10;
constexpr auto kLongestHead = std::chrono::seconds(5);
constexpr auto kLongestClose = std::chrono::milliseconds(500);
// Browsers open connections that they may never use, and each holds a thread until it times out.
constexpr size_t kThreads = 32;

// A page may run its own scripts and ask this server, and nothing else.
constexpr std::pair<const char*, const char*> kHeaders[] = {
    {"Content-Security-Policy",
     "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; "
     "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"},
    {"Referrer-Policy", "no-referrer"},
    {"Cache-Control", "no-store"},
    {"X-Content-Type-Options", "nosniff"},
};

// Another site can point a name of its own at 127.0.0.1, and would then be the page's origin.
bool NamesThisMachine(const httplib::Request& request) {
  static constexpr LazyRE2 kHost = {R"((?i)(127\.0\.0\.1|localhost|\[::1\])(:\d{1,5})?)"};
  return request.get_header_value_count("Host") == 1 &&
         RE2::FullMatch(request.get_header_value("Host"), *kHost);
}

// A slash and a new secret.
absl::StatusOr<std::string> RandomPath() {
  std::string secret(kSecretBytes, '\0');
  if (getentropy(secret.data(), secret.size()) != 0) {
    return absl::ErrnoToStatus(errno, "cannot make a random secret");
  }
  return "/" + absl::BytesToHexString(secret);
}

// Its time does not tell how much of `secret` was right.
bool StartsWithSecret(std::string_view text, std::string_view secret) {
  if (text.size() < secret.size()) return false;
  int difference = 0;
  for (size_t i = 0; i < secret.size(); ++i) difference |= text[i] ^ secret[i];
  return difference == 0;
}

// Some versions of the library would read a body to its end after answering, however long it is.
void TakeAsPlain(httplib::Request& request) {
  request.headers.erase("Content-Length");
  request.headers.erase("Transfer-Encoding");
  request.ranges.clear();
}

class HttplibServer final : public LocalServer, private httplib::Server {
 public:
  explicit HttplibServer(std::string root) : root_(std::move(root)) {
    new_task_queue = [] { return new httplib::ThreadPool(kThreads); };
    set_default_headers({std::begin(kHeaders), std::end(kHeaders)});
    set_tcp_nodelay(true);
    // The library's default would let another process listen on the same port.
    set_socket_options([](socket_t socket) {
      SetOption(socket, SO_REUSEADDR, 1);
      fcntl(socket, F_SETFD, FD_CLOEXEC);  // Or a browser would keep the port.
    });
  }

  ~HttplibServer() override {
    if (listener_.joinable()) {
      stop();
      listener_.join();
    } else if (svr_sock_ != INVALID_SOCKET) {
      httplib::detail::close_socket(svr_sock_.exchange(INVALID_SOCKET));
    }
  }

  absl::Status Bind(uint16_t wanted) {
    const int port = wanted == 0                       ? bind_to_any_port(kLoopback)
                     : bind_to_port(kLoopback, wanted) ? wanted
                                                       : -1;
    if (port < 0) {
      return absl::ErrnoToStatus(errno != 0 ? errno : EINVAL,
                                 absl::StrCat("cannot listen on ", kLoopback, ":", wanted));
    }
    ::listen(svr_sock_, SOMAXCONN);  // The library lets only five clients wait.
    port_ = port;
    origin_ = absl::StrCat("http://", kLoopback, ":", port);
    address_ = absl::StrCat(origin_, root_, "/");
    return absl::OkStatus();
  }

  const std::string& address() const override { return address_; }

  absl::StatusOr<std::string> Invite(std::chrono::seconds lifetime, uid_t user) override {
    const std::lock_guard lock(invitation_mutex_);
    PMUKIT_ASSIGN_OR_RETURN(invitation_, RandomPath());
    invitation_end_ = Clock::now() + lifetime;
    invited_user_ = user;
    return origin_ + invitation_;
  }

  void Start(LocalServer::Handler handler) override {
    handler_ = std::move(handler);
    // It comes before the library would read a body.
    set_pre_routing_handler([this](const httplib::Request& request, httplib::Response& response) {
      HttpResponse answer = Answer(request, response);
      response.status = answer.status;
      response.set_content(std::move(answer.body), answer.type + "; charset=utf-8");
      return HandlerResponse::Handled;
    });
    listener_ = std::thread([this] { listen_after_bind(); });
    wait_until_ready();
  }

 private:
  static void SetOption(socket_t socket, int option, int value) {
    setsockopt(socket, SOL_SOCKET, option, &value, sizeof value);
  }

  HttpResponse LeadToRoot(httplib::Response& response) const {
    response.set_header("Location", root_ + "/");
    return {.status = 302};
  }

  HttpResponse AnswerWithoutSecret(const httplib::Request& request, httplib::Response& response) {
    const std::lock_guard lock(invitation_mutex_);
    if (invitation_.empty() || request.method != "GET" ||
        !StartsWithSecret(request.path, invitation_)) {
      return {.status = 403, .body = "Use the whole address that the command printed.\n"};
    }
    if (request.remote_addr != kLoopback ||
        OwnerOfConnection(request.remote_port, port_) != invited_user_) {
      return {.status = 403,
              .body =
                  "This address is only for the user who started the command. Use the one that it "
                  "printed.\n"};
    }
    if (Clock::now() < std::exchange(invitation_end_, {})) return LeadToRoot(response);
    return {
        .status = 403,
        .body =
            "This address has been used, or is too old. Use the one that the command printed.\n"};
  }

  HttpResponse Answer(const httplib::Request& request, httplib::Response& response) {
    if (!NamesThisMachine(request))
      return {.status = 403, .body = "The host must be localhost or 127.0.0.1.\n"};
    if (!StartsWithSecret(request.path, root_)) return AnswerWithoutSecret(request, response);
    if (request.method != "GET" && request.method != "HEAD") {
      response.set_header("Allow", "GET, HEAD");
      return {.status = 405, .body = "Only GET and HEAD are served.\n"};
    }
    const std::string_view rest = std::string_view(request.path).substr(root_.size());
    if (rest.empty()) return LeadToRoot(response);
    if (rest.front() != '/')
      return {.status = 403, .body = "Use the whole address that the command printed.\n"};
    return handler_({std::string(rest.substr(1)), {request.params.begin(), request.params.end()}});
  }

  // Returns false at the deadline, or once the server stops.
  bool AwaitBytes(socket_t socket, Clock::time_point deadline) const {
    constexpr int kMillisecondsBetweenChecks = 50;
    pollfd wanted = {.fd = socket, .events = POLLIN, .revents = 0};
    while (svr_sock_ != INVALID_SOCKET && Clock::now() < deadline) {
      if (poll(&wanted, 1, kMillisecondsBetweenChecks) > 0) return true;
    }
    return false;
  }

  // Waits until the whole head lies unread in the socket. Gives "", or the status that refuses it.
  std::string_view AwaitHead(socket_t socket) const {
    std::string head(kMostHeadBytes, '\0');
    const Clock::time_point deadline = Clock::now() + kLongestHead;
    for (ssize_t size = 0; AwaitBytes(socket, deadline);) {
      const ssize_t before =
          std::exchange(size, recv(socket, head.data(), head.size(), MSG_PEEK | MSG_DONTWAIT));
      if (size <= before) return "400 Bad Request";
      if (std::string_view(head.data(), size).find("\r\n\r\n") != std::string_view::npos) return "";
      if (std::cmp_equal(size, head.size())) return "431 Request Header Fields Too Large";
      SetOption(socket, SO_RCVLOWAT, static_cast<int>(size) + 1);
    }
    return "408 Request Timeout";
  }

  // Closing a socket that has unread bytes resets it, which can lose the answer on its way.
  void Close(socket_t socket) const {
    shutdown(socket, SHUT_WR);
    std::array<char, 16 << 10> unread;
    const Clock::time_point deadline = Clock::now() + kLongestClose;
    while (AwaitBytes(socket, deadline) &&
           recv(socket, unread.data(), unread.size(), MSG_DONTWAIT) > 0)
      continue;
    httplib::detail::close_socket(socket);
  }

  // Older versions of the library take a head of any size, so each connection gets one request, and
  // the library sees that only once it is known to be short.
  bool process_and_close_socket(socket_t socket) override {
    const std::string_view refusal = AwaitHead(socket);
    SetOption(socket, SO_RCVLOWAT, 1);
    if (refusal.empty()) {
      std::string client;
      int client_port = 0;
      httplib::detail::get_remote_ip_and_port(socket, client, client_port);
      httplib::detail::process_server_socket(
          svr_sock_, socket, /*keep_alive_max_count=*/1, keep_alive_timeout_sec_, read_timeout_sec_,
          read_timeout_usec_, write_timeout_sec_, write_timeout_usec_,
          [&](httplib::Stream& stream, bool closes, bool& is_closed) {
            return process_request(stream, client, client_port, kLoopback, port_, closes, is_closed,
                                   TakeAsPlain);
          });
    } else {
      const std::string answer =
          absl::StrCat("HTTP/1.1 ", refusal, "\r\nConnection: close\r\nContent-Length: 0\r\n\r\n");
      send(socket, answer.data(), answer.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
    }
    Close(socket);
    return true;
  }

  const std::string root_;  // A slash and the secret.
  uint16_t port_ = 0;
  std::string origin_;
  std::string address_;
  std::mutex invitation_mutex_;
  std::string invitation_;  // A slash and another secret, or empty.
  Clock::time_point invitation_end_;
  uid_t invited_user_ = 0;
  LocalServer::Handler handler_;
  std::thread listener_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<LocalServer>> LocalServer::Open(uint16_t port) {
  PMUKIT_ASSIGN_OR_RETURN(std::string root, RandomPath());
  auto server = std::make_unique<HttplibServer>(std::move(root));
  if (absl::Status status = server->Bind(port); !status.ok()) return status;
  return std::unique_ptr<LocalServer>(std::move(server));
}

}  // namespace pmukit::internal
