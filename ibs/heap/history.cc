#include "pmukit/ibs/heap/history.h"

#include <algorithm>
#include <utility>

#include "pmukit/ibs/heap/format.h"

namespace pmukit::ibs::internal::heap {
namespace {

using enum ProcessChange::Kind;
using perfdata::internal::MapRecord;

std::optional<MapRecord> UserMappingIn(const perfdata::Record& record) {
  if ((record.type() != PERF_RECORD_MMAP && record.type() != PERF_RECORD_MMAP2) ||
      (record.misc() & PERF_RECORD_MISC_CPUMODE_MASK) != PERF_RECORD_MISC_USER) {
    return std::nullopt;
  }
  return perfdata::internal::ParseMap(record);
}

}  // namespace

std::optional<BufferMapping> BufferMappingIn(const perfdata::Record& record) {
  const std::optional<MapRecord> map = UserMappingIn(record);
  if (!map || record.time == 0 || !map->path.ends_with(kLogEnding)) return std::nullopt;
  // The kernel may have joined the first buffer to the mapping of the header.
  const uint64_t end = map->file_offset + map->size;
  if (map->size - kBlockBytes > kPageBytes || end % kBlockBytes != kPageBytes) return std::nullopt;
  return BufferMapping{end - kBlockBytes, record.time, map->pid};
}

void History::Add(const perfdata::Record& record) {
  last_time = std::max(last_time, record.time);
  if (record.type() == PERF_RECORD_FORK) {
    const auto fork = perfdata::internal::ParseFork(record);
    if (fork && fork->pid != fork->parent_pid && fork->inherits_mappings)
      changes.push_back({kFork, record.time, fork->pid, fork->parent_pid});
  } else if (record.type() == PERF_RECORD_COMM) {
    const auto name = perfdata::internal::ParseName(record);
    if (name && name->by_exec) changes.push_back({kExec, record.time, name->pid});
  } else if (const std::optional<BufferMapping> buffer = BufferMappingIn(record)) {
    buffers.push_back(*buffer);
  } else if (auto map = UserMappingIn(record); map && map->executable && map->size != 0) {
    std::string path(std::exchange(map->path, {}));
    changes.push_back({kCode, record.time, map->pid, 0, *map, std::move(path)});
  }
}

}  // namespace pmukit::ibs::internal::heap
