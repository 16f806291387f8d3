#include "pmukit/ibs/symbols/locator.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "pmukit/ibs/perfdata/task_records.h"

namespace pmukit::ibs::internal {
namespace {

constexpr std::string_view kKernelPrefix = "[kernel.kallsyms]";

// Code in these comes from no file, so only a JIT map can name it.
bool IsAnonymous(std::string_view path) {
  constexpr std::string_view kPrefixes[] = {"//anon",  "/anon_hugepage", "/dev/zero", "/SYSV",
                                            "/memfd:", "[heap]",         "[stack",    "[anon"};
  return path.empty() || std::ranges::any_of(kPrefixes, [&](std::string_view prefix) {
           return path.starts_with(prefix);
         });
}

}  // namespace

void Locator::StartCapture(std::string name) {
  capture_ = std::move(name);
  processes_.clear();
  thread_names_ = {{0, Intern("swapper")}};
  recent_contexts_.assign(kRecentContexts, {});
  kernel_ = NewProcess(nullptr);
  nowhere_ = NewProcess(nullptr);
  kernel_binary_ = {};
}

Locator::Process Locator::NewProcess(const std::string* name) {
  return {std::make_shared<AddressSpace<Mapping>>(), ++last_version_, name};
}

Locator::Process& Locator::ProcessOf(int32_t pid) {
  Process& process = processes_[pid];
  if (process.name == nullptr) {
    process = NewProcess(Intern(pid == 0 ? "swapper" : absl::StrCat(":", pid)));
  }
  return process;
}

Locator::Context Locator::FindContext(int32_t pid, int32_t tid) {
  const Process& process = ProcessOf(pid);
  const auto named = thread_names_.find(tid);
  const std::string* const name = named != thread_names_.end() ? named->second : process.name;
  return {
      &threads_.try_emplace({pid, tid, name, process.name}, Thread{pid, tid, name, process.name})
           .first->second,
      &process};
}

const Site* Locator::FindSite(const Process& process, uint64_t address) {
  const Mapping* const mapping = process.mappings->Find(address);
  const Binary* const binary = mapping != nullptr ? mapping->binary : nullptr;
  const uint64_t place = address - (mapping != nullptr ? mapping->bias : 0);
  const auto [entry, is_new] = sites_.try_emplace({binary, place});
  if (!is_new) return &entry->second;

  const bool can_name = binary != nullptr && symbols_ != nullptr;
  const std::string* const path =
      Intern(binary != nullptr ? std::string_view(binary->path) : "[unknown]");
  std::string name = can_name ? symbols_->FunctionAt(*binary, place) : "";
  if (name.empty()) {
    name = absl::StrCat(path->substr(path->rfind('/') + 1), "+0x", absl::Hex(place));
  }
  const std::string line = can_name && with_lines_ ? symbols_->LineAt(*binary, place) : "";
  const Function function = {Intern(name), path};
  entry->second = {&functions_.try_emplace({function.name, path}, function).first->second,
                   line.empty() ? nullptr : Intern(line), address};
  return &entry->second;
}

void Locator::Apply(const perfdata::Record& record, const perfdata::Header& header) {
  if (record.type() == PERF_RECORD_COMM) ApplyName(record);
  if (record.type() == PERF_RECORD_FORK) ApplyFork(record);
  if (record.type() == PERF_RECORD_MMAP || record.type() == PERF_RECORD_MMAP2) {
    ApplyMapping(record, header);
  }
}

void Locator::Name(int32_t tid, const std::string* name) {
  thread_names_[tid] = name;
  recent_contexts_[static_cast<uint32_t>(tid) % kRecentContexts] = {};
}

void Locator::ApplyName(const perfdata::Record& record) {
  const std::optional<perfdata::internal::NameRecord> named = perfdata::internal::ParseName(record);
  if (!named) return;
  const std::string* const name = Intern(named->name);
  Name(named->tid, name);
  if (named->by_exec) ProcessOf(named->pid) = NewProcess(name);
  if (named->pid == named->tid) ProcessOf(named->pid).name = name;
}

void Locator::ApplyFork(const perfdata::Record& record) {
  const std::optional<perfdata::internal::ForkRecord> fork = perfdata::internal::ParseFork(record);
  if (!fork) return;
  const std::string* const name = FindContext(fork->parent_pid, fork->parent_tid).thread->name;
  Name(fork->tid, name);
  if (fork->pid == fork->parent_pid || fork->pid != fork->tid) return;
  const Process parent = ProcessOf(fork->parent_pid);
  ProcessOf(fork->pid) =
      fork->inherits_mappings ? Process{parent.mappings, parent.version, name} : NewProcess(name);
}

void Locator::ApplyMapping(const perfdata::Record& record, const perfdata::Header& header) {
  const std::optional<perfdata::internal::MapRecord> map = perfdata::internal::ParseMap(record);
  const int mode = record.misc() & PERF_RECORD_MISC_CPUMODE_MASK;
  if (!map || mode == PERF_RECORD_MISC_GUEST_KERNEL || mode == PERF_RECORD_MISC_GUEST_USER ||
      !map->executable) {
    return;
  }
  const bool in_kernel = mode == PERF_RECORD_MISC_KERNEL;
  Binary binary = {Binary::Kind::kFile, std::string(map->path), map->build_id};
  std::string_view anchor = map->path;
  if (in_kernel && absl::ConsumePrefix(&anchor, kKernelPrefix)) {
    binary = {Binary::Kind::kKernel, std::string(kKernelPrefix), map->build_id, std::string(anchor),
              map->file_offset};
  } else if (in_kernel) {
    // Its names are in the kernel's list.
    binary = {Binary::Kind::kModule, binary.path, kernel_binary_.build_id, kernel_binary_.anchor,
              kernel_binary_.anchor_address};
  } else if (IsAnonymous(map->path)) {
    binary = {Binary::Kind::kJit, absl::StrCat("/tmp/perf-", map->pid, ".map")};
    binary.capture = capture_;
  }
  const auto listed = header.build_ids.find(binary.path);
  if (binary.build_id.empty() && binary.kind != Binary::Kind::kModule &&
      listed != header.build_ids.end()) {
    binary.build_id = listed->second;
  }
  if (binary.kind == Binary::Kind::kFile && binary.build_id.empty()) binary.host = header.hostname;
  if (binary.kind == Binary::Kind::kKernel) kernel_binary_ = binary;

  Process& process = in_kernel ? kernel_ : ProcessOf(map->pid);
  if (process.mappings.use_count() > 1) {
    process.mappings = std::make_shared<AddressSpace<Mapping>>(*process.mappings);
  }
  const uint64_t bias = binary.kind == Binary::Kind::kFile ? map->start - map->file_offset : 0;
  process.mappings->Map(map->start, map->size, {&*binaries_.insert(std::move(binary)).first, bias});
  process.version = ++last_version_;
}

}  // namespace pmukit::ibs::internal
