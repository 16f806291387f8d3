#ifndef PMUKIT_TOOLS_IBS_CAPTURE_ARGUMENTS_H_
#define PMUKIT_TOOLS_IBS_CAPTURE_ARGUMENTS_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "pmukit/ibs/capture.h"
#include "pmukit/ibs/perfdata/reader.h"
#include "pmukit/tools/cli/command.h"

namespace pmukit::cli {

// What every command that reads captures takes.
class CaptureArguments {
 public:
  // FILE and --cpu.
  void Declare(Arguments& arguments);
  void DeclareMany(Arguments& arguments);
  // For a command that declares its own files, and then sets them.
  void DeclareCpu(Arguments& arguments);
  void SetPaths(std::vector<std::string> paths) { paths_ = std::move(paths); }
  // --jobs and --sort-memory.
  void DeclareWork(Arguments& arguments);

  const std::vector<std::string>& paths() const { return paths_; }
  // The words that give the files and --cpu again.
  std::vector<std::string> Words() const;
  size_t jobs() const;

  // Reading reports its progress to `console`.
  absl::StatusOr<ibs::Capture> Open(Console& console, ibs::perfdata::ReaderOptions options,
                                    size_t index = 0) const;

 private:
  std::vector<std::string> paths_;
  std::optional<std::string> cpu_;
  std::optional<uint64_t> jobs_;
  std::optional<uint64_t> sort_mebibytes_;
};

// Its warnings, and its lost records.
internal::Diagnostics WarningsOf(const ibs::Capture& capture);

}  // namespace pmukit::cli

#endif  // PMUKIT_TOOLS_IBS_CAPTURE_ARGUMENTS_H_
