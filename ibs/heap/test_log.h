#ifndef PMUKIT_IBS_HEAP_TEST_LOG_H_
#define PMUKIT_IBS_HEAP_TEST_LOG_H_

#include <cstdint>
#include <string>
#include <vector>

#include "pmukit/ibs/perfdata/test_writer.h"

// Writes version 1 of the heap log from its description. It shares no code with the product.
namespace pmukit::ibs::test {

inline std::string Leb128(const std::vector<uint64_t>& numbers) {
  std::string bytes;
  for (uint64_t number : numbers) {
    for (; number > 127; number /= 128) bytes += static_cast<char>(128 + (number % 128));
    bytes += static_cast<char>(number);
  }
  return bytes;
}

struct LogBlock {
  std::vector<uint64_t> events;
  uint32_t pid = 4100;
  uint64_t mapped_at = 10;  // Also the stream's first time.
  bool is_copy = false;
  uint32_t earlier_copies = 0;
  uint64_t next = 0;
};

constexpr uint64_t OffsetOfBlock(uint64_t number) { return 4096 + (16384 * number); }

// `stops` are times and pids in turn.
inline std::string LogBytes(const std::vector<LogBlock>& blocks,
                            const std::vector<uint64_t>& stops = {}) {
  using perfdata::test::U32;
  using perfdata::test::Words;
  std::string bytes = "PMUKHEAP" + U32(1) + U32(0) +
                      Words({OffsetOfBlock(blocks.size()), stops.size() / 2}) + Words(stops);
  bytes.resize(OffsetOfBlock(0));
  for (const LogBlock& block : blocks) {
    const std::string events = Leb128(block.events);
    std::string one = U32(block.is_copy ? 2 : 1) + U32(block.pid) +
                      Words({block.mapped_at, block.mapped_at, block.mapped_at + 1, block.next}) +
                      U32(events.size()) + U32(block.earlier_copies) + events;
    one.resize(16384);
    bytes += one;
  }
  return bytes;
}

}  // namespace pmukit::ibs::test

#endif  // PMUKIT_IBS_HEAP_TEST_LOG_H_
