#include "pmukit/ibs/tasks/task_tracker.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "pmukit/ibs/perfdata/task_records.h"

namespace pmukit::ibs::internal {

TaskTracker::TaskTracker(std::string capture, NamePool& names, bool map_kernel)
    : names_(names), binaries_(std::move(capture), names), kernel_is_assumed_(map_kernel) {
  if (map_kernel) kernel_.Add(binaries_.WholeKernel(), ++last_number_);
  LiveTask(0, 0).name = names_.Intern("swapper");
  processes_[0].name = names_.Intern("swapper");
}

Context TaskTracker::ContextOf(int32_t pid, int32_t tid) const {
  static const Process& kUnknown = *new Process();
  const auto found = processes_.find(pid);
  const Process& process = found != processes_.end() ? found->second : kUnknown;
  const std::string* const process_name =
      process.name != nullptr ? process.name : names_.Intern(absl::StrCat(":", pid));
  const auto task = tasks_.find(tid);
  const bool has_name = task != tasks_.end() && task->second.name != nullptr;
  return {{pid, tid, has_name ? task->second.name : process_name, process_name, host_},
          process.image.mappings(),
          kernel_};
}

bool TaskTracker::Apply(const perfdata::Record& record, const perfdata::Header& header) {
  switch (record.type()) {
    case PERF_RECORD_COMM:
      ApplyName(record);
      return true;
    case PERF_RECORD_FORK:
      ApplyFork(record);
      return true;
    case PERF_RECORD_EXIT:
      ApplyExit(record);
      return true;
    case PERF_RECORD_MMAP:
    case PERF_RECORD_MMAP2:
      ApplyMapping(record, header);
      return true;
    case perfdata::internal::kKernelSymbolRecord:
      ApplyKernelSymbol(record);
      return true;
    default:
      return false;
  }
}

TaskTracker::Task& TaskTracker::LiveTask(int32_t pid, int32_t tid) {
  const auto [entry, is_new] = tasks_.try_emplace(tid, Task{pid});
  Task& task = entry->second;
  if (is_new || task.pid != pid) ++processes_[pid].tasks;
  if (task.pid != pid) LeaveProcess(std::exchange(task.pid, pid));
  task.exit = 0;
  return task;
}

void TaskTracker::LeaveProcess(int32_t pid) {
  if (--processes_[pid].tasks == 0) processes_.erase(pid);
}

void TaskTracker::ApplyName(const perfdata::Record& record) {
  const std::optional<perfdata::internal::NameRecord> named = perfdata::internal::ParseName(record);
  if (!named) return;
  const std::string* const name = names_.Intern(named->name);
  LiveTask(named->pid, named->tid).name = name;
  Process& process = processes_[named->pid];
  if (named->by_exec) process.image = {};
  if (named->by_exec || named->pid == named->tid) process.name = name;
}

void TaskTracker::ApplyFork(const perfdata::Record& record) {
  const std::optional<perfdata::internal::ForkRecord> fork = perfdata::internal::ParseFork(record);
  if (!fork) return;
  const Context parent = ContextOf(fork->parent_pid, fork->parent_tid);
  LiveTask(fork->pid, fork->tid) = {fork->pid, parent.thread.name};
  if (fork->pid == fork->parent_pid || fork->pid != fork->tid) return;
  const auto found = processes_.find(fork->parent_pid);
  ProcessImage image =
      fork->inherits_mappings && found != processes_.end() ? found->second.image : ProcessImage();
  Process& process = processes_[fork->pid];
  process.name = parent.thread.name;
  process.image = std::move(image);
}

void TaskTracker::ApplyExit(const perfdata::Record& record) {
  // It has the fields of a fork.
  const std::optional<perfdata::internal::ForkRecord> exit = perfdata::internal::ParseFork(record);
  if (!exit) return;
  while (cost_of_exited_ >= kMostCostOfExited) {
    const Exit oldest = exits_.front();
    exits_.pop_front();
    cost_of_exited_ -= oldest.cost;
    const auto task = tasks_.find(oldest.tid);
    if (task == tasks_.end() || task->second.exit != oldest.number) continue;  // Its id is reused.
    LeaveProcess(task->second.pid);
    tasks_.erase(task);
  }
  Task& task = LiveTask(exit->pid, exit->tid);
  task.exit = ++last_number_;
  // No one exit pushes out all those just before it.
  const size_t cost = std::min(task.cost, kMostCostOfExited / 64);
  exits_.push_back({exit->tid, cost, task.exit});
  cost_of_exited_ += cost;
}

// One that is unregistered keeps its name, for the samples on their way, until another covers it.
void TaskTracker::ApplyKernelSymbol(const perfdata::Record& record) {
  const auto symbol = perfdata::internal::ParseKernelSymbol(record);
  if (symbol && symbol->registers && symbol->size != 0 && !symbol->name.empty()) {
    kernel_.Add(binaries_.MappingOf(*symbol), ++last_number_);
  }
}

void TaskTracker::ApplyMapping(const perfdata::Record& record, const perfdata::Header& header) {
  const std::optional<perfdata::internal::MapRecord> map = perfdata::internal::ParseMap(record);
  const int mode = record.misc() & PERF_RECORD_MISC_CPUMODE_MASK;
  if (!map || map->size == 0 || mode == PERF_RECORD_MISC_GUEST_KERNEL ||
      mode == PERF_RECORD_MISC_GUEST_USER) {
    return;
  }
  const bool in_kernel = mode == PERF_RECORD_MISC_KERNEL;
  // Under kptr_restrict, perf may map the kernel at 0.
  if (in_kernel && kernel_is_assumed_ && map->start == 0) return;
  if (in_kernel && map->path.starts_with("[kernel.") && std::exchange(kernel_is_assumed_, false))
    kernel_ = {};
  const Mapping mapping = binaries_.MappingOf(*map, in_kernel, header);
  if (in_kernel) return kernel_.Add(mapping, ++last_number_);
  ++LiveTask(map->pid, map->tid).cost;
  processes_[map->pid].image.Add(mapping, binaries_, last_number_);
}

}  // namespace pmukit::ibs::internal
