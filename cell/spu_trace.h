#ifndef PMUKIT_CELL_SPU_TRACE_H_
#define PMUKIT_CELL_SPU_TRACE_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "pmukit/cell/registers.h"

namespace pmukit::cell {

// One record of the trace buffer, as its two registers are read.
struct TraceRecord {
  // Of an SPU_CYCLES record: the program counter of each SPU.
  constexpr std::array<uint32_t, 8> pcs() const {
    const auto pc = [](uint64_t half, int index) { return *TraceCycles(half).Get<"Pc">(index); };
    return {pc(first, 0),  pc(first, 1),  pc(first, 2),  pc(first, 3),
            pc(second, 0), pc(second, 1), pc(second, 2), pc(second, 3)};
  }
  // Of an SPU event record: the address that Linux takes.
  constexpr uint32_t event_pc() const { return *TraceEvent(first).Get<"Address">(1); }

  uint64_t first;
  uint64_t second;
};

enum class TraceMode : uint8_t { kCycles, kEvent };

// How often each SPU was seen at each address. It takes 2 MiB, and holds under 2^32 records.
class PcHistogram {
 public:
  struct Bar {
    int spu;  // 0 for event records, which do not say.
    uint32_t pc;
    uint32_t count;

    friend bool operator==(const Bar&, const Bar&) = default;
  };

  explicit PcHistogram(TraceMode mode) : mode_(mode) {}

  void Add(std::span<const TraceRecord> records);

  uint64_t records() const { return records_; }
  // By SPU, and then the most frequent first.
  std::vector<Bar> Bars() const;

 private:
  static constexpr size_t kAddresses = 1 << 16;
  // The same code often runs on every SPU, and a whole power of two would put its counts in one set
  // of the cache.
  static constexpr size_t kRow = kAddresses + 80;

  TraceMode mode_;
  uint64_t records_ = 0;
  std::vector<uint32_t> counts_ = std::vector<uint32_t>(8 * kRow);
};

}  // namespace pmukit::cell

#endif  // PMUKIT_CELL_SPU_TRACE_H_
