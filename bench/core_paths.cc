// The register core's accessors, each beside the same work written out with shifts and masks.

#include <cstdint>
#include <cstdlib>
#include <optional>
#include <random>
#include <vector>

#include "benchmark/benchmark.h"
#include "pmukit/bench/hot_path.h"
#include "pmukit/ibs/registers.h"

namespace pmukit::bench {
namespace {

using ibs::Generation;
using ibs::OpCtl;
using ibs::OpData2;
using ibs::OpData3;

uint64_t GetWithCore(uint64_t raw) {
  return uint64_t{OpData3(raw).Get<"DcMissLat">()} + OpData3(raw).Get<"OpMemWidth">() +
         (OpData3(raw).Get<"DcMiss">() ? 1 : 0) + OpCtl(raw).Get<"MaxCnt", Generation::kZen4>() +
         OpData2(raw).Get<"DataSrc", Generation::kZen4>();
}

uint64_t GetWithShifts(uint64_t raw) {
  return (raw >> 32 & 0xffff) + (raw >> 22 & 0xf) + (raw >> 7 & 1) +
         ((raw & 0xffff) << 4 | (raw & 0x7f00000)) + ((raw & 7) | (raw >> 3 & 0x18));
}

// Seven periods in eight fit.
uint64_t PeriodFrom(uint64_t raw) { return raw >> 37 & (raw % 8 == 0 ? ~0ULL : ~0xfULL); }

uint64_t SetWithCore(uint64_t raw) {
  // Not const: g++ 12 keeps a const optional in memory.
  std::optional<OpCtl> ctl =
      OpCtl(raw).WithFlag<"En">(true).With<"MaxCnt", Generation::kZen4>(PeriodFrom(raw));
  return ctl ? ctl->raw() : 0;
}

uint64_t SetWithShifts(uint64_t raw) {
  const uint64_t period = PeriodFrom(raw);
  if (period > 0x7fffff0 || period % 16 != 0) return 0;
  return (raw & ~0x7f0ffffULL) | 1 << 17 | (period >> 4 & 0xffff) | (period & 0x7f00000);
}

template <uint64_t (*kMeasured)(uint64_t)>
[[gnu::flatten]] void RunOn(const std::vector<uint64_t>& values) {
  for (const uint64_t value : values) benchmark::DoNotOptimize(kMeasured(value));
}

template <uint64_t (*kMeasured)(uint64_t), uint64_t (*kTwin)(uint64_t)>
Work Accessors() {
  std::vector<uint64_t> values(1 << 16);
  std::mt19937_64 random(1);
  for (uint64_t& value : values) {
    value = random();
    if (kMeasured(value) != kTwin(value)) std::abort();
  }
  return WorkOn(values, values.size(), RunOn<kMeasured>);
}

}  // namespace

std::vector<HotPath> CorePaths() {
  return {{"core/get", "five fields", Accessors<GetWithCore, GetWithShifts>},
          {"core/get_by_hand", "five fields", Accessors<GetWithShifts, GetWithCore>},
          {"core/set", "two fields", Accessors<SetWithCore, SetWithShifts>},
          {"core/set_by_hand", "two fields", Accessors<SetWithShifts, SetWithCore>}};
}

}  // namespace pmukit::bench
