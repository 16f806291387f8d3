#include "pmukit/ibs/symbols/binary_list.h"

#include <algorithm>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"

namespace pmukit::ibs::internal {
namespace {

using enum Binary::Kind;
using perfdata::internal::MapRecord;

constexpr std::string_view kKernelPrefix = "[kernel.kallsyms]";

// These come from no file, so only a JIT map can name code in them.
bool IsAnonymous(std::string_view path) {
  constexpr std::string_view kPrefixes[] = {"//anon",  "/anon_hugepage", "/dev/zero", "/SYSV",
                                            "/memfd:", "[heap]",         "[stack",    "[anon"};
  return path.empty() || std::ranges::any_of(kPrefixes, [&](std::string_view prefix) {
           return path.starts_with(prefix);
         });
}

}  // namespace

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
  if (!IsAnonymous(path)) return {{kFile, std::move(path), record.build_id}};
  if (!record.executable) return {{kUnknown, std::move(path)}};
  return {
      {.kind = kJit, .path = absl::StrCat("/tmp/perf-", record.pid, ".map"), .capture = capture_}};
}

Mapping BinaryList::MappingOf(const MapRecord& record, bool in_kernel,
                              const perfdata::Header& header) {
  MappedBinary mapped = Describe(record, in_kernel);
  Binary& binary = mapped.binary;
  if (binary.build_id.empty() && binary.kind != kModule) {
    const auto listed = header.build_ids.find(binary.path);
    if (listed != header.build_ids.end()) binary.build_id = listed->second;
  }
  if (binary.kind == kFile && binary.build_id.empty()) binary.host = header.hostname;
  if (binary.kind == kKernel) kernel_ = binary;
  return {.first = record.start,
          .last = record.start + std::min(record.size - 1, ~record.start),
          .bias = binary.kind == kFile ? record.start - record.file_offset : 0,
          .binary = &*binaries_.insert(std::move(mapped)).first,
          .executable = record.executable};
}

}  // namespace pmukit::ibs::internal
