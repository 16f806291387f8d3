#include "pmukit/tools/cli/signals.h"

#include <unistd.h>

#include <atomic>
#include <climits>
#include <csignal>
#include <cstdlib>

namespace pmukit::cli {
namespace {

char drafts[2][PATH_MAX];  // A signal handler can reach only static data.

void DeleteDrafts() {
  for (const char* draft : drafts) unlink(draft);
}

void EndBySignal(int number) {
  DeleteDrafts();
  std::signal(number, SIG_DFL);
  std::raise(number);
}

void EndAfterBusError(int /*number*/) {
  ExitAtOnce("pmukit: error: an input file shrank or became unreadable while it was being read\n");
}

}  // namespace

void ExitAtOnce(std::string_view message) {
  static std::atomic_flag exiting;
  while (exiting.test_and_set()) pause();  // One thread speaks for all.
  DeleteDrafts();
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, message.data(), message.size());
  _exit(EXIT_FAILURE);
}

void HandleSignals(std::string_view draft, std::string_view page_draft) {
  draft.copy(drafts[0], PATH_MAX - 1);
  page_draft.copy(drafts[1], PATH_MAX - 1);
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  std::signal(SIGBUS, EndAfterBusError);
  for (const int number : {SIGHUP, SIGINT, SIGQUIT, SIGTERM}) {
    // One that the parent ignores, as nohup does, stays ignored.
    if (std::signal(number, EndBySignal) == SIG_IGN) std::signal(number, SIG_IGN);
  }
}

void OutlastFirstInterrupt() {
  const auto arm = [](int number) { std::signal(number, EndBySignal); };
  if (std::signal(SIGINT, arm) == SIG_IGN) std::signal(SIGINT, SIG_IGN);
}

}  // namespace pmukit::cli
