#ifndef PMUKIT_IBS_PERFDATA_TASK_RECORDS_H_
#define PMUKIT_IBS_PERFDATA_TASK_RECORDS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "pmukit/ibs/perfdata/record.h"

// The records that describe threads and their mappings. Each parser needs a record of its type, and
// gives nothing if that is too short. Views live as long as the record.
namespace pmukit::ibs::perfdata::internal {

struct NameRecord {
  int32_t pid;
  int32_t tid;
  std::string_view name;
  bool by_exec;
};
std::optional<NameRecord> ParseName(const Record& record);

struct ForkRecord {
  int32_t pid;
  int32_t parent_pid;
  int32_t tid;
  int32_t parent_tid;
  bool inherits_mappings;  // Not if perf made it up for a process that was already running.
};
std::optional<ForkRecord> ParseFork(const Record& record);

struct MapRecord {
  int32_t pid = 0;
  int32_t tid = 0;
  uint64_t start = 0;
  uint64_t size = 0;
  uint64_t file_offset = 0;
  bool executable = true;
  std::string build_id = {};  // In hex.
  uint64_t inode = 0;         // 0 if it is not known, as with a build id.
  uint64_t inode_generation = 0;
  uint64_t device = 0;
  bool is_private = false;  // Only newer records tell.
  bool is_shared = false;   // Likewise.
  std::string_view path = {};
};
std::optional<MapRecord> ParseMap(const Record& record);

// Types that older kernel headers do not name.
inline constexpr uint32_t kKernelSymbolRecord = 17;
inline constexpr uint32_t kDeferredChainRecord = 22;

struct KernelSymbolRecord {
  uint64_t start;
  uint32_t size;
  bool registers;  // Or else it is gone.
  std::string_view name;
};
std::optional<KernelSymbolRecord> ParseKernelSymbol(const Record& record);

// The user's part of the call chains that end in `cookie`.
struct DeferredChainRecord {
  uint64_t cookie;
  std::string_view addresses;
};
std::optional<DeferredChainRecord> ParseDeferredChain(const Record& record);

}  // namespace pmukit::ibs::perfdata::internal

#endif  // PMUKIT_IBS_PERFDATA_TASK_RECORDS_H_
