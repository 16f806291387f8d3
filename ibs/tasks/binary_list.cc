#include "pmukit/ibs/tasks/binary_list.h"

#include <algorithm>
#include <filesystem>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "pmukit/ibs/tasks/shared_memory.h"
#include "pmukit/ibs/tasks/this_machine.h"

namespace pmukit::ibs::internal {
namespace {

using enum Binary::Kind;
using perfdata::internal::MapRecord;

constexpr std::string_view kKernelPrefix = "[kernel.kallsyms]";

// These come from no file, so only a JIT map can name code in them.
bool IsAnonymous(const MapRecord& record) {
  const std::string_view path = record.path;
  // A loader maps a program in a memfd privately. A JIT shares it, to write through a second
  // mapping.
  if (path.starts_with("/memfd:")) return !record.is_private && record.build_id.empty();
  constexpr std::string_view kPrefixes[] = {"//anon", "/anon_hugepage", "/dev/zero", "/SYSV",
                                            "[heap]", "[stack",         "[anon"};
  return path.empty() || std::ranges::any_of(kPrefixes, [&](std::string_view prefix) {
           return path.starts_with(prefix);
         });
}

}  // namespace

BinaryList::BinaryList(std::string capture, NamePool& names)
    : names_(names),
      capture_(std::move(capture)),
      host_(HostName()),
      kernel_release_(KernelRelease()) {
  // A capture's file is written until the recording ends.
  const bool is_piped = capture_ == "standard input";
  for (const std::string& path : {is_piped ? "/dev/stdin" : capture_, capture_ + "/data"}) {
    if (const std::optional<FileState> state = StateOf(path)) {
      recorded_from_ = state->born;
      recorded_by_ = state->written;
    }
  }
}

Mapping BinaryList::Keep(MappedBinary mapped, uint64_t start, uint64_t size,
                         std::optional<CodeSegment> segment) {
  return {.first = start,
          .last = start + std::min(size - 1, ~start),
          .bias = 0,
          .binary = names_.Intern(std::move(mapped), segment),
          .executable = true};
}

Mapping BinaryList::MappingOf(const perfdata::internal::KernelSymbolRecord& record) {
  return Keep({{kModule, std::string(record.name)}, record.start, true}, record.start, record.size);
}

Mapping BinaryList::WholeKernel() {
  constexpr uint64_t kHalf = uint64_t{1} << 63;
  return Keep({{kKernel, std::string(kKernelPrefix)}}, kHalf, kHalf);
}

bool BinaryList::HasMap(const Binary& jit) const {
  const std::filesystem::path map = jit.path;
  return StateOf(map) || StateOf(std::filesystem::path(capture_).replace_filename(map.filename()));
}

bool BinaryList::IsOtherFileHere(const MapRecord& record) {
  const auto [answer, is_new] = is_other_file_here_.try_emplace(
      {std::string(record.path), record.device, record.inode, record.inode_generation});
  if (is_new) {
    const std::string path(record.path);
    const std::optional<FileState> state = StateOf(path);
    answer->second = state && IsOtherInode(path, *state,
                                           {record.device, record.inode,
                                            static_cast<uint32_t>(record.inode_generation)});
  }
  return answer->second;
}

MappedBinary BinaryList::Describe(const MapRecord& record, bool in_kernel) const {
  std::string path(record.path);
  if (std::string_view anchor = record.path;
      in_kernel && absl::ConsumePrefix(&anchor, kKernelPrefix)) {
    return {{kKernel, std::string(kKernelPrefix), record.build_id, std::string(anchor),
             record.file_offset},
            record.file_offset};
  }
  if (in_kernel) {
    // Its names are in the kernel's list.
    return {{kModule, std::move(path), kernel_.build_id, kernel_.anchor, kernel_.anchor_address},
            record.start};
  }
  if (!IsAnonymous(record)) return {{kFile, std::move(path), record.build_id}};
  if (!record.executable) return {{kUnknown, std::move(path)}};
  return {
      {.kind = kJit, .path = absl::StrCat("/tmp/perf-", record.pid, ".map"), .capture = capture_}};
}

Mapping BinaryList::MappingOf(const MapRecord& record, bool in_kernel,
                              const perfdata::Header& header) {
  MappedBinary mapped = Describe(record, in_kernel);
  Binary& binary = mapped.binary;
  if (binary.kind == kModule) mapped.module_build_id = record.build_id;
  std::string& own_id = binary.kind == kModule ? mapped.module_build_id : binary.build_id;
  if (own_id.empty()) {
    const auto listed = header.build_ids.find(binary.path);
    if (listed != header.build_ids.end()) own_id = listed->second;
  }
  const bool is_file = binary.kind == kFile;
  if (is_file && binary.build_id.empty()) binary.host = header.hostname;
  if (is_file && (binary.build_id.empty() ||
                  (record.inode != 0 && header.hostname == host_ && IsOtherFileHere(record)))) {
    mapped.device = record.device;
    mapped.recorded_from = recorded_from_;
    mapped.inode = record.inode;
    mapped.inode_generation = static_cast<uint32_t>(record.inode_generation);
    mapped.recorded_by = recorded_by_;
  }
  mapped.first_pid = record.pid;
  if (binary.kind == kJit) mapped.recorded_by = recorded_by_;
  mapped.is_of_other_host =
      binary.kind == kJit && !header.hostname.empty() && header.hostname != host_;
  // A process of 32 bits, whose addresses are low, has another vdso.
  mapped.is_of_this_kernel = binary.build_id.empty() && header.hostname == host_ &&
                             header.kernel_release == kernel_release_ &&
                             (in_kernel || (binary.path == "[vdso]" && record.start >> 32 != 0));
  if (binary.kind == kKernel) kernel_ = binary;
  std::optional<CodeSegment> segment;
  if (record.executable && binary.kind != kJit) {
    segment = {record.start, record.size, is_file ? record.file_offset : record.start};
  }
  Mapping mapping = Keep(std::move(mapped), record.start, record.size, segment);
  if (is_file) mapping.bias = record.start - record.file_offset;
  mapping.executable = record.executable;
  mapping.to_common = DistanceToCommonAddresses(record);
  return mapping;
}

}  // namespace pmukit::ibs::internal
