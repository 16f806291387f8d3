#include "pmukit/cell/spu_trace.h"

#include <algorithm>
#include <tuple>

namespace pmukit::cell {
namespace {

constexpr uint32_t kInstructionBytes = 4;

}  // namespace

void PcHistogram::Add(std::span<const TraceRecord> records) {
  records_ += records.size();
  uint32_t* const counts = counts_.data();
  if (mode_ == TraceMode::kEvent) {
    for (const TraceRecord& record : records) ++counts[record.event_pc() / kInstructionBytes];
    return;
  }
  for (const TraceRecord& record : records) {
    const std::array<uint32_t, 8> pcs = record.pcs();
#pragma GCC unroll 8
    for (size_t spu = 0; spu < 8; ++spu) ++counts[(spu * kRow) + (pcs[spu] / kInstructionBytes)];
  }
}

std::vector<PcHistogram::Bar> PcHistogram::Bars() const {
  std::vector<Bar> bars;
  for (size_t i = 0; i < counts_.size(); ++i) {
    if (counts_[i] == 0) continue;
    bars.push_back({static_cast<int>(i / kRow), static_cast<uint32_t>(i % kRow * kInstructionBytes),
                    counts_[i]});
  }
  std::ranges::sort(bars, {},
                    [](const Bar& bar) { return std::tuple(bar.spu, ~bar.count, bar.pc); });
  return bars;
}

}  // namespace pmukit::cell
