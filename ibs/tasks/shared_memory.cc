#include "pmukit/ibs/tasks/shared_memory.h"

#include <functional>
#include <optional>
#include <string_view>

#include "absl/strings/strip.h"
#include "pmukit/common/base/mix.h"
#include "pmukit/ibs/tasks/mappings.h"

namespace pmukit::ibs::internal {
namespace {

using perfdata::internal::MapRecord;
using pmukit::internal::Mix;

constexpr uint64_t kPageBytes = 4096;
constexpr std::string_view kDeleted = " (deleted)";

// A hash of the object that it maps, if it shares that.
std::optional<uint64_t> ObjectOf(const MapRecord& record) {
  if (record.is_private || record.executable) return std::nullopt;
  const std::string_view path = absl::StripSuffix(record.path, kDeleted);
  // A System V segment's inode is its id, which a file of the same device may have too.
  const bool is_segment = path.starts_with("/SYSV");
  if (record.is_shared && record.device != 0)
    return Mix(Mix(Mix(record.device) + record.inode) + (is_segment ? 1 : 0));

  // Older records have only a path. What has no name is known by who mapped it and where, which
  // its children inherit.
  if (record.path == "/dev/zero (deleted)" || path == "/SYSV00000000" ||
      path.starts_with("/memfd:"))
    return Mix(Mix(record.pid) + record.start);
  if (is_segment || path.starts_with("/dev/shm/")) return std::hash<std::string_view>()(path);
  return std::nullopt;
}

}  // namespace

// Each object starts at a page that its hash picks among 2^49, so two all but never overlap.
uint64_t DistanceToCommonAddresses(const MapRecord& record) {
  const std::optional<uint64_t> object = ObjectOf(record);
  if (!object) return 0;
  const uint64_t start = ((*object * kPageBytes) + record.file_offset) % (kFirstCommonAddress / 2);
  return (kFirstCommonAddress + start - record.start) / kPageBytes * kPageBytes;
}

}  // namespace pmukit::ibs::internal
