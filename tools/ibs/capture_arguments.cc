#include "pmukit/tools/ibs/capture_arguments.h"

#include <sched.h>

#include <algorithm>
#include <functional>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "pmukit/common/base/pipeline.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/ibs/family.h"
#include "pmukit/ibs/heap/log_path.h"

namespace pmukit::cli {

void CaptureArguments::Declare(Arguments& arguments) {
  arguments.AddInput({"FILE", "A perf.data file, or - for standard input"}, paths_.emplace_back());
  DeclareCpu(arguments);
}

void CaptureArguments::DeclareMany(Arguments& arguments) {
  arguments.AddInputs({"FILE", "perf.data files, which merge, or - for standard input", "", true},
                      paths_);
  DeclareCpu(arguments);
}

void CaptureArguments::DeclareCpu(Arguments& arguments) {
  arguments.Add(
      {"--cpu", "Read the samples as this generation's, such as zen3 (see 'reg list')", "NAME"},
      cpu_);
}

void CaptureArguments::DeclareWork(Arguments& arguments) {
  arguments.Add({"-j,--jobs",
                 absl::StrCat("Threads, of which at most ", internal::kMostJobs,
                              " are used (default: one for each core)"),
                 "N"},
                jobs_, 1);
  arguments.Add({"--sort-memory",
                 absl::StrCat("The most memory for putting samples in time order (default: ",
                              ibs::perfdata::ReaderOptions().sort_memory >> 20, ")"),
                 "MIB"},
                sort_mebibytes_, 1);
}

std::vector<std::string> CaptureArguments::Words() const {
  std::vector<std::string> words;
  for (const std::string& path : paths_)
    words.push_back(path.size() > 1 && path[0] == '-' ? "./" + path : path);
  if (cpu_) words.insert(words.end(), {"--cpu", *cpu_});
  return words;
}

size_t CaptureArguments::jobs() const {
  cpu_set_t cores;
  // This fails on machines with more cores than the set can hold.
  return jobs_.value_or(sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores)
                                                                        : CPU_SETSIZE);
}

absl::StatusOr<ibs::Capture> CaptureArguments::Open(Console& console,
                                                    ibs::perfdata::ReaderOptions options,
                                                    size_t index) const {
  std::optional<ibs::Generation> generation;
  if (cpu_ && !cpu_->empty() && absl::ascii_isdigit(cpu_->front())) {
    return absl::InvalidArgumentError(
        "--cpu names a generation, such as zen4; to pick CPUs by number, report and export have "
        "--on-cpu");
  }
  if (cpu_) {
    PMUKIT_ASSIGN_OR_RETURN(generation, ibs::ParseGeneration(*cpu_));
  }
  if (sort_mebibytes_) {
    options.sort_memory = std::min<uint64_t>(*sort_mebibytes_, SIZE_MAX >> 20) << 20;
  }
  if (!options.progress) options.progress = std::bind_front(&Console::Progress, &console);
  PMUKIT_ASSIGN_OR_RETURN(ibs::perfdata::Reader reader,
                          ibs::perfdata::Reader::Open(paths_[index], std::move(options)));
  PMUKIT_RETURN_IF_ERROR(console.RefuseToReplace(reader.parts()));
  if (const std::optional<std::string> log = ibs::internal::heap::FindLog(reader.name()))
    PMUKIT_RETURN_IF_ERROR(console.RefuseToReplace({*log}));
  // Even a command that needs no names must not replace a program that was profiled.
  std::vector<std::string> binaries;
  for (const auto& [path, build_id] : reader.header().build_ids) binaries.push_back(path);
  PMUKIT_RETURN_IF_ERROR(console.RefuseToReplace(binaries));
  return ibs::Capture(std::move(reader), generation);
}

internal::Diagnostics WarningsOf(const ibs::Capture& capture) {
  internal::Diagnostics warnings = capture.diagnostics();
  if (capture.lost() == 0) return warnings;
  warnings.Add(internal::Diagnostic::Warning(
      absl::StrCat(capture.name(), ": the kernel lost ", capture.lost(),
                   " records, which biases the rest; record with a longer period or a larger -m")));
  return warnings;
}

}  // namespace pmukit::cli
