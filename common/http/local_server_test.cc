#include "pmukit/common/http/local_server.h"

#include <arpa/inet.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <latch>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "pmukit/common/base/test_status.h"
#include "pmukit/common/io/descriptor.h"
#include "re2/re2.h"

namespace pmukit::internal {
namespace {

using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

class LocalServerTest : public testing::Test {
 protected:
  LocalServerTest() {
    EXPECT_TRUE(RE2::FullMatch(server_->address(), R"(http://127\.0\.0\.1:(\d+)(/[0-9a-f]{32}/))",
                               &port_, &root_));
    server_->Start([this](const HttpRequest& request) {
      ++handled_;
      if (request.path == "together") together_.arrive_and_wait();
      return HttpResponse{
          .body = absl::StrCat("served ", request.path, " ",
                               absl::StrJoin(request.query, ";", absl::PairFormatter("=")))};
    });
  }

  Descriptor Connect() const {
    Descriptor socket(::socket(AF_INET, SOCK_STREAM, 0));
    const sockaddr_in address = {AF_INET, htons(port_), {htonl(INADDR_LOOPBACK)}, {}};
    EXPECT_EQ(connect(socket.number(), reinterpret_cast<const sockaddr*>(&address), sizeof address),
              0);
    return socket;
  }

  static void Send(const Descriptor& socket, std::string_view bytes) {
    send(socket.number(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
  }

  static std::string Receive(const Descriptor& socket) {
    std::string answer;
    char piece[4096];
    for (ssize_t size; (size = recv(socket.number(), piece, sizeof piece, 0)) > 0;)
      answer.append(piece, size);
    return answer;
  }

  std::string Ask(std::string_view bytes) const {
    const Descriptor socket = Connect();
    Send(socket, bytes);
    shutdown(socket.number(), SHUT_WR);
    return Receive(socket);
  }

  // The client keeps its side open, as a browser does.
  std::string Get(std::string_view target, std::string_view headers = "Host: localhost\r\n",
                  std::string_view method = "GET") const {
    const Descriptor socket = Connect();
    Send(socket, absl::StrCat(method, " ", target, " HTTP/1.1\r\n", headers, "\r\n"));
    return Receive(socket);
  }

  static constexpr int kClients = 12;

  std::atomic<int> handled_ = 0;
  std::latch together_{kClients};
  uint16_t port_ = 0;
  std::string root_;
  std::unique_ptr<LocalServer> server_ = Must(LocalServer::Open(0));
};

auto HasStatus(int status) { return StartsWith(absl::StrCat("HTTP/1.1 ", status, " ")); }

TEST_F(LocalServerTest, GivesTheHandlerWhatFollowsTheSecret) {
  EXPECT_THAT(Get(root_ + "a/b?x=%5Ef%24&y="),
              AllOf(HasStatus(200), EndsWith("served a/b x=^f$;y="),
                    HasSubstr("Referrer-Policy: no-referrer"),
                    HasSubstr("Content-Security-Policy: default-src 'none'"),
                    HasSubstr("Cache-Control: no-store")));
  EXPECT_THAT(Get(root_, "Host: localhost\r\n", "HEAD"),
              AllOf(HasStatus(200), EndsWith("\r\n\r\n")));
  EXPECT_THAT(Get(root_.substr(0, root_.size() - 1)),
              AllOf(HasStatus(302), HasSubstr("Location: " + root_)));
}

TEST_F(LocalServerTest, ServesNothingWithoutTheSecret) {
  const std::string secret = root_.substr(1, 32);
  std::string wrong = root_;
  wrong[32] ^= 1;
  for (const std::string& target : std::vector<std::string>{
           "/", "/favicon.ico", wrong, root_.substr(0, 32) + "/", "/" + secret + "0/", "/x" + root_,
           "/?" + secret, "/../" + secret + "/"}) {
    EXPECT_THAT(Get(target), AllOf(HasStatus(403), Not(HasSubstr(secret)))) << target;
  }
  EXPECT_EQ(handled_, 0);
  EXPECT_THAT(Must(LocalServer::Open(0))->address(), Not(HasSubstr(secret)));
}

TEST_F(LocalServerTest, AnInvitationLeadsToTheSecretOnlyOnceAndSoon) {
  const auto invite = [&](int seconds) {
    const std::string address = Must(server_->Invite(std::chrono::seconds(seconds), geteuid()));
    EXPECT_THAT(address,
                testing::MatchesRegex(absl::StrCat("http://127.0.0.1:", port_, "/[0-9a-f]{32}")));
    return address.substr(address.rfind('/'));
  };
  const std::string secret = root_.substr(1, 32);
  const auto is_refused = AllOf(HasStatus(403), Not(HasSubstr(secret)));
  const std::string path = invite(600);
  EXPECT_THAT(path, Not(HasSubstr(secret)));
  EXPECT_THAT(Get(path.substr(0, 32)), is_refused);
  EXPECT_THAT(Get(path, "Host: example.test\r\n"), is_refused);
  EXPECT_THAT(Get(path, "Host: localhost\r\n", "HEAD"), is_refused);
  EXPECT_THAT(Get(path), AllOf(HasStatus(302), HasSubstr("Location: " + root_ + "\r\n")));
  EXPECT_THAT(Get(path), AllOf(is_refused, HasSubstr("has been used")));
  EXPECT_THAT(Get(invite(0)), is_refused);
  EXPECT_EQ(handled_, 0);
}

TEST_F(LocalServerTest, AnInvitationIsOfNoUseToAnotherUser) {
  const std::string address = Must(server_->Invite(std::chrono::seconds(600), geteuid() + 1));
  EXPECT_THAT(Get(address.substr(address.rfind('/'))),
              AllOf(HasStatus(403), HasSubstr("only for the user"), Not(HasSubstr(root_))));
}

TEST_F(LocalServerTest, TakesOnlyThisMachinesNamesButAnyPort) {
  for (const std::string host :
       {"example.test", "localhost.example.test", "127.0.0.1.example.test:80", "localhost:x", "",
        "localhost\r\nHost: example.test"}) {
    EXPECT_THAT(Get(root_, "Host: " + host + "\r\n"), HasStatus(403)) << host;
  }
  EXPECT_THAT(Get(root_, ""), HasStatus(403));
  EXPECT_EQ(handled_, 0);
  // Through `ssh -L`, the port is the one at the other end.
  for (const std::string host : {"127.0.0.1:8080", "LocalHost:1", "[::1]:9000", "127.0.0.1"}) {
    EXPECT_THAT(Get(root_, "Host: " + host + "\r\n"), HasStatus(200)) << host;
  }
}

TEST_F(LocalServerTest, BoundsTheHeadAndReadsNoBody) {
  const std::string host = "Host: localhost\r\n";
  std::string many = host;
  for (int i = 0; i < 20'000; ++i) many += "A: b\r\n";
  EXPECT_THAT(Get(root_, many), HasStatus(431));
  EXPECT_THAT(Get(root_, host + "A: " + std::string(1 << 20, 'b') + "\r\n"), HasStatus(431));
  EXPECT_THAT(Get(root_ + std::string(10'000, 'a')), HasStatus(414));
  EXPECT_THAT(Get(root_ + std::string(100'000, 'a')), HasStatus(431));
  // The answer comes though the body never does.
  EXPECT_THAT(Get(root_, host + "Content-Length: 99999999999\r\n", "POST"), HasStatus(405));
  EXPECT_THAT(Get(root_, host + "Transfer-Encoding: chunked\r\n", "PUT"), HasStatus(405));
  EXPECT_EQ(handled_, 0);
  EXPECT_THAT(Get(root_), HasStatus(200));
}

TEST_F(LocalServerTest, RefusesWhatIsMalformedAndGoesOn) {
  for (const std::string& bytes : std::vector<std::string>{
           "\r\n\r\n", "GET\r\n\r\n", "GET " + root_ + " HTTP/9\r\n\r\n",
           "FETCH " + root_ + " HTTP/1.1\r\n\r\n", std::string("\x16\x03\x01\0\xff", 5),
           "GET " + root_ + " HTTP/1.1\r\nHost: localhost\r\n"}) {
    EXPECT_THAT(Ask(bytes), testing::AnyOf(HasStatus(400), "")) << bytes;
  }
  EXPECT_EQ(handled_, 0);
  EXPECT_THAT(Get(root_), HasStatus(200));
}

TEST_F(LocalServerTest, TakesAHeadThatComesInPieces) {
  const Descriptor socket = Connect();
  for (const std::string& piece :
       std::vector<std::string>{"GET " + root_, " HTTP/1.1\r\nHost: localhost\r\n\r", "\n"}) {
    Send(socket, piece);
    std::this_thread::sleep_for(std::chrono::milliseconds(80));
  }
  EXPECT_THAT(Receive(socket), HasStatus(200));
}

// No answer is given until all the clients have reached the handler.
TEST_F(LocalServerTest, ServesClientsAtOnceWhileOthersIdle) {
  std::vector<Descriptor> idle;
  for (int i = 0; i < 8; ++i) Send(idle.emplace_back(Connect()), i % 2 == 0 ? "" : "GET /");
  std::vector<std::jthread> clients;
  for (int i = 0; i < kClients; ++i) {
    clients.emplace_back([this, i] {
      EXPECT_THAT(Get(absl::StrCat(root_, "together?n=", i)), EndsWith(absl::StrCat(" n=", i)));
    });
  }
  clients.clear();
  EXPECT_EQ(handled_, kClients);
  const auto start = std::chrono::steady_clock::now();
  server_.reset();
  EXPECT_LT(std::chrono::steady_clock::now() - start, std::chrono::seconds(3));
}

TEST_F(LocalServerTest, SharesItsPortWithNoOtherAndGivesItBack) {
  EXPECT_THAT(LocalServer::Open(port_).status().message(),
              AllOf(HasSubstr(absl::StrCat("127.0.0.1:", port_)), HasSubstr("in use")));
  EXPECT_THAT(Get(root_), HasStatus(200));
  server_.reset();
  for (int i = 0; i < 2; ++i) EXPECT_TRUE(LocalServer::Open(port_).ok());
}

}  // namespace
}  // namespace pmukit::internal
