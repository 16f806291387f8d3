#include "pmukit/ibs/perfdata/task_records.h"

#include <sys/mman.h>
#include <sys/sysmacros.h>

#include <algorithm>

#include "absl/strings/escaping.h"
#include "pmukit/ibs/perfdata/cursor.h"

namespace pmukit::ibs::perfdata::internal {
namespace {

constexpr uint16_t kMapHasBuildId = 1 << 14;

int32_t Id(Cursor& body) { return static_cast<int32_t>(body.U32()); }

}  // namespace

std::optional<NameRecord> ParseName(const Record& record) {
  Cursor body(record.body());
  const NameRecord name = {Id(body), Id(body), body.Text(body.rest().size()),
                           (record.misc() & PERF_RECORD_MISC_COMM_EXEC) != 0};
  return body.ok() ? std::optional(name) : std::nullopt;
}

std::optional<ForkRecord> ParseFork(const Record& record) {
  Cursor body(record.body());
  const ForkRecord fork = {Id(body), Id(body), Id(body), Id(body),
                           (record.misc() & PERF_RECORD_MISC_FORK_EXEC) == 0};
  return body.ok() ? std::optional(fork) : std::nullopt;
}

std::optional<MapRecord> ParseMap(const Record& record) {
  Cursor body(record.body());
  MapRecord map = {.pid = Id(body), .tid = Id(body)};
  map.start = body.U64();
  map.size = body.U64();
  map.file_offset = body.U64();
  map.executable = (record.misc() & PERF_RECORD_MISC_MMAP_DATA) == 0;
  if (record.type() == PERF_RECORD_MMAP2) {
    const std::string_view file = body.Take(24);
    if (body.ok() && (record.misc() & kMapHasBuildId) != 0) {
      map.build_id = absl::BytesToHexString(file.substr(4, static_cast<uint8_t>(file[0])));
    } else {
      Cursor numbers(file);
      const uint32_t major_number = numbers.U32();
      map.device = makedev(major_number, numbers.U32());
      map.inode = numbers.U64();
      map.inode_generation = numbers.U64();
    }
    body.U32();  // The protection.
    const uint32_t flags = body.U32();
    map.is_private = (flags & (MAP_SHARED | MAP_PRIVATE)) == MAP_PRIVATE;
    map.is_shared = (flags & MAP_SHARED) != 0;
  }
  map.path = body.Text(body.rest().size());
  return body.ok() ? std::optional(map) : std::nullopt;
}

std::optional<KernelSymbolRecord> ParseKernelSymbol(const Record& record) {
  constexpr uint32_t kUnregisters = 1 << 16;  // The first flag, which follows a type of 16 bits.
  Cursor body(record.body());
  const KernelSymbolRecord symbol = {body.U64(), body.U32(), (body.U32() & kUnregisters) == 0,
                                     body.Text(body.rest().size())};
  return body.ok() ? std::optional(symbol) : std::nullopt;
}

std::optional<DeferredChainRecord> ParseDeferredChain(const Record& record) {
  Cursor body(record.body());
  const DeferredChainRecord chain = {body.U64(),
                                     body.Take(8 * std::min<uint64_t>(body.U64(), 1 << 16))};
  return body.ok() ? std::optional(chain) : std::nullopt;
}

}  // namespace pmukit::ibs::perfdata::internal
