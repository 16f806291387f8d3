#include "pmukit/tools/cli/console.h"

#include <unistd.h>

#include <cstdio>
#include <utility>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "pmukit/common/text/plain_text.h"
#include "pmukit/common/web/page.h"

namespace pmukit::cli {
namespace {

using Clock = std::chrono::steady_clock;
constexpr std::string_view kClearLine = "\r\x1b[K";

}  // namespace

void PrintMessage(std::string_view severity, std::string_view text) {
  const auto append = [](std::string* out, std::string_view line) {
    *out += internal::PlainText(line);
  };
  absl::FPrintF(stderr, "pmukit: %s: %s\n", severity,
                absl::StrJoin(absl::StrSplit(text, '\n'), "\n", append));
}

Console::Console(const internal::Output& output, const internal::Output* page,
                 InputCheck check_inputs)
    : output_(output),
      page_(page),
      check_inputs_(std::move(check_inputs)),
      output_is_terminal_(output.IsTerminal()),
      may_show_progress_(isatty(STDERR_FILENO) != 0),
      next_progress_(Clock::now() + std::chrono::seconds(1)) {}

absl::Status Console::Write(std::string_view text) {
  if (output_is_terminal_) may_show_progress_ = false;
  return output_.Write(text);
}

absl::Status Console::WritePage(const internal::Document& document) const {
  return internal::WritePage(document, [&](std::string_view piece) { return page_->Write(piece); });
}

void Console::Warn(const std::vector<std::string>& warnings) {
  EndProgress();
  for (const std::string& warning : warnings) {
    PrintMessage("warning", internal::PlainText(warnings_.emplace_back(warning)));
  }
}

void Console::Progress(uint64_t bytes_done, std::optional<uint64_t> bytes_total) {
  if (!may_show_progress_) return;
  const std::string total = bytes_total ? absl::StrFormat(" of %d", *bytes_total >> 20) : "";
  ShowProgress(absl::StrFormat("Read %d%s MiB", bytes_done >> 20, total));
}

void Console::ShowProgress(std::string_view text) {
  if (!may_show_progress_ || Clock::now() < next_progress_) return;
  next_progress_ = Clock::now() + std::chrono::milliseconds(200);
  showing_progress_ = true;
  absl::FPrintF(stderr, "%s%s", kClearLine, text);
}

void Console::EndProgress() {
  if (showing_progress_) absl::FPrintF(stderr, "%s", kClearLine);
  showing_progress_ = false;
}

}  // namespace pmukit::cli
