#include "pmukit/tools/ibs/timed_run.h"

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>
#include <utility>

#include "absl/hash/hash.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/text/quote.h"
#include "pmukit/tools/cli/held_child.h"

namespace pmukit::cli {
namespace {

using internal::CreateScratchFile;
using internal::ScratchFile;

constexpr int64_t kMostBytesOfMessages = 2048;

// The shell waits for a line, and then becomes the command.
constexpr char kHold[] = R"(read -r go && exec /bin/sh -c "$0" </dev/null)";

std::string EndOf(const ScratchFile& messages) {
  const int64_t size = lseek(messages.file.number(), 0, SEEK_END);
  std::string text(std::clamp<int64_t>(size, 0, kMostBytesOfMessages), '\0');
  if (!ReadAt(messages.file, size - text.size(), text, messages.name).ok()) return "";
  return std::string(absl::StripAsciiWhitespace(text));
}

absl::StatusOr<uint64_t> HashOf(const ScratchFile& output) {
  const int64_t size = lseek(output.file.number(), 0, SEEK_END);
  uint64_t hash = 0;
  std::string piece;
  for (int64_t done = 0; done < size; done += std::ssize(piece)) {
    piece.resize(std::min<int64_t>(size - done, 1 << 20));
    PMUKIT_RETURN_IF_ERROR(ReadAt(output.file, done, piece, output.name));
    hash = absl::HashOf(hash, piece);
  }
  return hash;
}

// perf records for as long as its own command runs, which is `cat`. That starts once the events are
// on, so its echo says that perf is ready, and the end of its input stops perf.
struct Recorder {
  static absl::StatusOr<Recorder> Start(const PerfWords& words_for, int pid) {
    PMUKIT_ASSIGN_OR_RETURN(std::vector<std::string> words, words_for(pid));
    PMUKIT_ASSIGN_OR_RETURN(ScratchFile capture, CreateScratchFile("a recording"));
    PMUKIT_ASSIGN_OR_RETURN(const ScratchFile messages, CreateScratchFile("perf's messages"));
    PMUKIT_ASSIGN_OR_RETURN(auto echo, OpenPipe());
    PMUKIT_ASSIGN_OR_RETURN(HeldChild perf, HeldChild::Start(std::move(words), echo.second,
                                                             messages.file, &capture.file));
    echo.second = {};
    char line = 0;
    if (perf.SendLine().ok() && echo.first.Read({&line, 1}, "a pipe").value_or(0) == 1) {
      return Recorder{std::move(perf), std::move(capture)};
    }
    perf.Wait();
    return absl::AbortedError(absl::StrCat("perf did not start: ", EndOf(messages)));
  }

  HeldChild perf;
  ScratchFile capture;
};

}  // namespace

absl::StatusOr<RecordedRun> TimeCommand(const std::string& command, const PerfWords& perf_words) {
  PMUKIT_ASSIGN_OR_RETURN(const ScratchFile out, CreateScratchFile("a command's output"));
  PMUKIT_ASSIGN_OR_RETURN(const ScratchFile err, CreateScratchFile("a command's messages"));
  PMUKIT_ASSIGN_OR_RETURN(HeldChild child,
                          HeldChild::Start({"/bin/sh", "-c", kHold, command}, out.file, err.file));
  absl::StatusOr<Recorder> recorder = Recorder::Start(perf_words, child.pid());

  const auto start = std::chrono::steady_clock::now();
  PMUKIT_RETURN_IF_ERROR(child.SendLine());
  const HeldChild::Ended ended = child.Wait();
  const std::chrono::duration<double> wall = std::chrono::steady_clock::now() - start;

  if (ended.status != 0) {
    const std::string messages = EndOf(err);
    return absl::AbortedError(
        absl::StrCat(internal::Quoted(command), " failed with status ", ended.status,
                     ended.status > 128 && ended.status < 128 + SIGRTMIN
                         ? absl::StrCat(" (", strsignal(ended.status - 128), ")")
                         : "",
                     messages.empty() ? "" : ", and said:\n", messages));
  }
  PMUKIT_ASSIGN_OR_RETURN(const uint64_t hash, HashOf(out));
  const ibs::internal::TimedRun times = {wall.count(), ended.cpu_seconds, hash};
  if (!recorder.ok()) return RecordedRun{times, recorder.status()};
  recorder->perf.Wait();
  return RecordedRun{times, std::move(recorder->capture)};
}

}  // namespace pmukit::cli
