#include "pmukit/ibs/record/own_processes.h"

#include <algorithm>
#include <filesystem>
#include <iterator>
#include <map>
#include <set>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/ibs/perfdata/reader.h"
#include "pmukit/ibs/perfdata/sample.h"
#include "pmukit/ibs/perfdata/task_records.h"
#include "re2/re2.h"

namespace pmukit::ibs {
namespace {

using perfdata::internal::ForkRecord;
using perfdata::internal::NameRecord;

// What the kernel calls a process that runs this program.
std::string NameOfProcess(const std::string& program) {
  constexpr size_t kLongestName = 15;
  return std::filesystem::path(program).filename().native().substr(0, kLongestName);
}

// Follows the records in time order.
class Lineage {
 public:
  Lineage(const Recording& recording, int32_t perf_pid)
      : perf_pid_(perf_pid), own_(recording.pids.begin(), recording.pids.end()) {
    // Beside processes, a command only says how long to record.
    if (own_.empty()) sought_ = NameOfProcess(recording.command.front());
  }

  void Add(const perfdata::Record& record) {
    if (record.is_sample()) {
      const int32_t pid = perfdata::Sample(record).pid().value_or(-1);
      const bool is_own = own_.contains(pid);
      sampled_[pid] |= is_own;
      samples_ += is_own ? 1 : 0;
    } else if (record.type() == PERF_RECORD_FORK) {
      if (const auto fork = perfdata::internal::ParseFork(record)) AddFork(*fork);
    } else if (record.type() == PERF_RECORD_COMM) {
      if (const auto name = perfdata::internal::ParseName(record)) AddName(*name);
    }
  }

  OwnProcesses Result() const {
    // Its start is not in the capture, as when that record was lost.
    if (sought_) return {.selection = {"--comm", "^" + RE2::QuoteMeta(*sought_) + "$"}};
    return {.selection = {"--pid", PidList()}, .samples = samples_};
  }

 private:
  void AddFork(const ForkRecord& fork) {
    if (fork.pid == fork.parent_pid) return;  // A thread.
    parents_[fork.pid] = fork.parent_pid;
    perf_has_child_ |= fork.parent_pid == perf_pid_;
    if (!fork.inherits_mappings) return;  // It was there before the recording.
    if (own_.contains(fork.parent_pid)) {
      own_.insert(fork.pid);
    } else {
      own_.erase(fork.pid);  // Its number is used again.
    }
  }

  // The command is the first program that perf starts. Where perf was told not to list the running
  // processes, it is the first that bears the command's name.
  void AddName(const NameRecord& name) {
    if (!sought_ || !name.by_exec) return;
    if (perf_has_child_ ? !DescendsFromPerf(name.pid) : name.name != *sought_) return;
    own_.insert(name.pid);
    sought_.reset();
  }

  // The perf on the path may be a script that starts the real one.
  bool DescendsFromPerf(int32_t pid) const {
    auto parent = parents_.find(pid);
    for (size_t steps = 0; parent != parents_.end() && steps < parents_.size(); ++steps) {
      if (parent->second == perf_pid_) return true;
      parent = parents_.find(parent->second);
    }
    return false;
  }

  // A build starts thousands of processes, so many with no stranger between them become a range.
  std::string PidList() const {
    constexpr int kShortestRange = 8;
    std::vector<std::string> items;
    const auto is_own = [](const auto& entry) { return entry.second; };
    for (auto first = std::ranges::find_if(sampled_, is_own); first != sampled_.end();) {
      const auto end = std::find_if_not(first, sampled_.end(), is_own);
      if (std::distance(first, end) >= kShortestRange) {
        items.push_back(absl::StrCat(first->first, "-", std::prev(end)->first));
      } else {
        for (; first != end; ++first) items.push_back(absl::StrCat(first->first));
      }
      first = std::find_if(end, sampled_.end(), is_own);
    }
    return absl::StrJoin(items, ",");
  }

  const int32_t perf_pid_;
  std::set<int32_t> own_;
  std::optional<std::string> sought_;  // The command's name, until its process is found.
  std::map<int32_t, int32_t> parents_;
  bool perf_has_child_ = false;
  std::map<int32_t, bool> sampled_;  // Whether each process that has samples is one of `own_`.
  uint64_t samples_ = 0;
};

}  // namespace

absl::StatusOr<OwnProcesses> FindOwnProcesses(const Recording& recording, int32_t perf_pid) {
  PMUKIT_ASSIGN_OR_RETURN(perfdata::Reader reader,
                          perfdata::Reader::Open(recording.output, {.sort_samples = false}));
  Lineage lineage(recording, perf_pid);
  perfdata::Batch batch;
  for (bool more = true; more;) {
    PMUKIT_ASSIGN_OR_RETURN(more, reader.Read(batch));
    for (const perfdata::Record& record : batch.records) lineage.Add(record);
  }
  return lineage.Result();
}

}  // namespace pmukit::ibs
