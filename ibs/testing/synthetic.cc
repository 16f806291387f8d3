#include "pmukit/ibs/testing/synthetic.h"

#include <algorithm>
#include <random>
#include <utility>
#include <vector>

#include "pmukit/ibs/registers.h"

namespace pmukit::ibs::test {
namespace {

constexpr uint32_t kCpuCount = 8;
constexpr uint64_t kCode = 0x55d0'3a20'0000;
constexpr uint64_t kHeap = 0x7f41'0000'0000;
constexpr uint64_t kPhysicalCode = 0x2'1000'0000;
constexpr uint64_t kPhysicalHeap = 0x18'0000'0000;

template <FieldName kName, auto... kGeneration, typename Register>
void Set(Register& value, uint64_t field) {
  value = value.template With<kName, kGeneration...>(field).value();
}

class RegisterSource {
 public:
  explicit RegisterSource(const Recipe& recipe)
      : random_(recipe.seed), caps_(recipe.machine.caps), random_bits_(recipe.random_bits) {}

  uint64_t Below(uint64_t limit) { return random_() % limit; }

  std::vector<uint64_t> Next(Pmu pmu) {
    if (!random_bits_) return pmu == Pmu::kOp ? Op() : Fetch();
    std::vector<uint64_t> registers(pmu == Pmu::kOp ? 8 : 4);
    for (uint64_t& value : registers) value = Percent(6) ? 0 : random_();
    if (Percent(6)) return registers;
    registers[0] |= pmu == Pmu::kOp ? OpCtl().WithFlag<"En">(true).WithFlag<"Val">(true).raw()
                                    : FetchCtl().WithFlag<"En">(true).WithFlag<"Val">(true).raw();
    return registers;
  }

 private:
  bool Percent(uint64_t share) { return Below(100) < share; }

  std::vector<uint64_t> Op() {
    OpCtl ctl = OpCtl().WithFlag<"En">(true).WithFlag<"Val">(true);
    Set<"MaxCnt", Generation::kZen>(ctl, CaptureWriter::kPeriod);
    Set<"CurCnt", Generation::kZen>(ctl, Below(128));
    const uint64_t rip = kCode + Below(0x8000);
    OpData data;
    OpData2 data2;
    OpData3 data3;
    uint64_t heap_offset = 0;
    uint64_t target = 0;
    if (Percent(40)) {
      Access(data2, data3);
      heap_offset = 8 * Below(1 << 26);
    } else if (Percent(33)) {
      data = data.WithFlag<"BrnRet">(true).WithFlag<"OpBrnTaken">(Percent(60));
      data = data.WithFlag<"OpBrnMisp">(Percent(4));
      target = kCode + Below(0x8000);
    }
    Set<"CompToRetCtr">(data, 1 + Below(30));
    Set<"TagToRetCtr">(data, data.Get<"CompToRetCtr">() + 5 + Below(20) + data3.Get<"DcMissLat">());
    const bool access = data3 != OpData3();
    return {ctl.raw(),
            rip,
            data.raw(),
            data2.raw(),
            data3.raw(),
            access ? kHeap + heap_offset : 0,
            access ? kPhysicalHeap + heap_offset : 0,
            target};
  }

  void Access(OpData2& data2, OpData3& data3) {
    const bool load = Percent(70);
    data3 = data3.WithFlag<"LdOp">(load).WithFlag<"StOp">(!load);
    data3 = data3.WithFlag<"DcLinAddrValid">(true).WithFlag<"DcPhyAddrValid">(true);
    Set<"OpMemWidth">(data3, 3 + Below(3));
    if (Percent(5)) {
      data3 = data3.WithFlag<"DcL1TlbMiss">(true);
      Set<"TlbRefillLat">(data3, 7 + Below(60));
    }
    if (!Percent(20)) return;
    const bool beyond_l2 = Percent(50);
    data3 = data3.WithFlag<"DcMiss">(true).WithFlag<"L2Miss">(beyond_l2);
    Set<"OpDcMissOpenMemReqs">(data3, 1 + Below(8));
    if (!load) return;
    uint64_t latency = 12;
    if (beyond_l2) {
      const bool dram = Percent(50);
      const bool remote = dram && Percent(30);
      const uint64_t l3_code = caps_.Get<"Zen4">() ? 1 : 2;
      Set<"DataSrc", Generation::kZen4>(data2, dram ? 3 : l3_code);
      data2 = data2.WithFlag<"RmtNode">(remote).WithFlag<"CacheHitSt">(!dram);
      latency = 50 + (dram ? 270 : 0) + (remote ? 220 : 0);
    }
    Set<"DcMissLat">(data3, latency + Below(latency / 2));
  }

  std::vector<uint64_t> Fetch() {
    const bool miss = Percent(8);
    FetchCtl ctl = FetchCtl().WithFlag<"En">(true).WithFlag<"Val">(true);
    ctl = ctl.WithFlag<"Comp">(Percent(90)).WithFlag<"PhyAddrValid">(true).WithFlag<"IcMiss">(miss);
    Set<"MaxCnt">(ctl, CaptureWriter::kPeriod);
    Set<"Cnt">(ctl, CaptureWriter::kPeriod);
    Set<"Lat">(ctl, 4 + Below(miss ? 90 : 4));
    const uint64_t offset = 16 * Below(0x800);
    return {ctl.raw(), kCode + offset, kPhysicalCode + offset, 0};
  }

  std::mt19937_64 random_;
  Caps caps_;
  bool random_bits_;
};

struct Taken {
  Moment moment;
  Pmu pmu;
  std::vector<uint64_t> registers;
};

}  // namespace

CaptureWriter Synthesize(const Recipe& recipe) {
  CaptureWriter writer(recipe.machine);
  RegisterSource source(recipe);
  uint64_t time = 5'000'000'000'000;
  for (size_t done = 0; done < recipe.samples; done += recipe.round_size) {
    std::vector<Taken> round(std::min(recipe.round_size, recipe.samples - done));
    for (Taken& taken : round) {
      time += 1 + source.Below(8000);
      taken.moment = {time, static_cast<uint32_t>(source.Below(kCpuCount))};
      taken.pmu = source.Below(4) == 0 ? Pmu::kFetch : Pmu::kOp;
      taken.registers = source.Next(taken.pmu);
    }
    std::ranges::sort(round, {},
                      [](const Taken& one) { return std::pair(one.moment.cpu, one.moment.time); });
    for (const Taken& taken : round) writer.AddSample(taken.pmu, taken.registers, taken.moment);
    if (recipe.mark_rounds) writer.EndRound();
  }
  return writer;
}

}  // namespace pmukit::ibs::test
