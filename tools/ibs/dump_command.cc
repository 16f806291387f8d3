#include <sched.h>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>

#include "absl/strings/str_cat.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/ibs/dump.h"
#include "pmukit/tools/ibs/capture_arguments.h"
#include "pmukit/tools/ibs/commands.h"

namespace pmukit::cli {
namespace {

size_t UsableCores() {
  cpu_set_t cores;
  // This fails on machines with more cores than the set can hold.
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : CPU_SETSIZE;
}

class DumpCommand final : public Command {
  void Declare(Arguments& arguments) override {
    capture_.Declare(arguments);
    arguments.AddChoice({"--perf-version", "Whose wording to use"}, {"6.1", "6.12", "2026"},
                        version_);
    arguments.Add({"-j,--jobs", "Threads (default: one for each core)", "N"}, jobs_, 1);
    arguments.Add({"--sort-memory",
                   absl::StrCat("The most memory for putting samples in time order (default: ",
                                ibs::perfdata::ReaderOptions().sort_memory >> 20, ")"),
                   "MIB"},
                  sort_mebibytes_, 1);
  }

  absl::Status Run(Console& console) override {
    ibs::perfdata::ReaderOptions reading;
    if (sort_mebibytes_)
      reading.sort_memory = std::min<uint64_t>(*sort_mebibytes_, SIZE_MAX >> 20) << 20;
    PMUKIT_ASSIGN_OR_RETURN(ibs::Capture capture, capture_.Open(console, reading));
    const ibs::DumpOptions options = {static_cast<ibs::PerfVersion>(version_),
                                      jobs_.value_or(UsableCores())};
    absl::Status status =
        ibs::Dump(capture, options, [&](std::string_view text) { return console.Write(text); });
    console.Warn(capture.warnings());
    if (capture.lost() > 0) {
      console.Warn({absl::StrCat(
          capture.name(), ": the kernel lost ", capture.lost(),
          " records, which biases the rest; record with a longer period or a larger -m")});
    }
    return status;
  }

  CaptureArguments capture_;
  size_t version_ = static_cast<size_t>(ibs::DumpOptions().version);
  std::optional<uint64_t> jobs_;
  std::optional<uint64_t> sort_mebibytes_;
};

}  // namespace

Verb IbsDumpVerb() {
  return {"dump", "Print the IBS lines and sample lines of 'perf report -D'", "perf.data",
          std::make_shared<DumpCommand>()};
}

}  // namespace pmukit::cli
