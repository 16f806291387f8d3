#ifndef PMUKIT_TOOLS_CLI_CONSOLE_H_
#define PMUKIT_TOOLS_CLI_CONSOLE_H_

#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "pmukit/common/document/document.h"
#include "pmukit/common/io/output.h"

namespace pmukit::cli {

// "pmukit: SEVERITY: TEXT" on standard error. Of the control characters, only line ends stay.
void PrintMessage(std::string_view severity, std::string_view text);

// Where a command sends its result, its warnings and its progress.
class Console {
 public:
  using InputCheck = std::function<absl::Status(const std::vector<std::string>& paths_read)>;

  // `page` is null unless one was asked for. `check_inputs` serves RefuseToReplace.
  Console(const internal::Output& output, const internal::Output* page, InputCheck check_inputs);
  ~Console() { EndProgress(); }

  absl::Status Write(std::string_view text);
  absl::Status WritePage(const internal::Document& document) const;
  bool output_is_terminal() const { return output_is_terminal_; }
  const std::string& output_name() const { return output_.name(); }
  void Warn(const std::vector<std::string>& warnings);
  const std::vector<std::string>& warnings() const { return warnings_; }

  // Wrong usage if an output is one of these files, which the command found and reads.
  absl::Status RefuseToReplace(const std::vector<std::string>& paths_read) const {
    return check_inputs_(paths_read);
  }

  // For a check that found errors: its result is complete, but the exit status is 1.
  void MarkFailed() { exit_status_ = 1; }
  // For a command that runs a program.
  void PassOn(int exit_status) { exit_status_ = exit_status; }
  int exit_status() const { return exit_status_; }

  // Shown on a terminal once work has lasted a second, unless results are appearing there.
  void Progress(uint64_t bytes_done, std::optional<uint64_t> bytes_total);
  void ShowProgress(std::string_view text);
  void EndProgress();

 private:
  const internal::Output& output_;
  const internal::Output* const page_;
  const InputCheck check_inputs_;
  const bool output_is_terminal_;
  std::atomic<bool> may_show_progress_;
  std::vector<std::string> warnings_;
  int exit_status_ = 0;
  bool showing_progress_ = false;
  std::chrono::steady_clock::time_point next_progress_;
};

}  // namespace pmukit::cli

#endif  // PMUKIT_TOOLS_CLI_CONSOLE_H_
