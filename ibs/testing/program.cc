#include "pmukit/ibs/testing/program.h"

#include <random>

#include "absl/strings/str_cat.h"
#include "pmukit/ibs/registers.h"

namespace pmukit::ibs::test {
namespace {

enum Routine : uint8_t { kMain, kJoin, kProbe, kScan, kCount, kTicket, kCompare };
constexpr uint64_t kCode = 0x7f20'0000'0000;
constexpr uint64_t kRoutineBytes = 0x100;
constexpr uint64_t kHeap = 0x7f41'0010'0000;
constexpr uint32_t kThreads = 4;

constexpr uint64_t StartOf(Routine routine) { return kCode + (kRoutineBytes * routine); }

class Program {
 public:
  // It scans first, and probes later.
  void AddSample(CaptureWriter& writer, uint64_t time, bool early) {
    const auto thread = static_cast<uint32_t>(Below(kThreads));
    const Routine mix[] = {
        kScan,  early ? kScan : kProbe,       early ? kScan : kProbe, kProbe, kCompare, kCompare,
        kCount, Percent(40) ? kTicket : kJoin};
    const Routine routine = mix[Below(std::size(mix))];
    const uint64_t ip = StartOf(routine) + (16 * (1 + Below(3)));
    Moment moment = {time, thread, {StartOf(kJoin) + 0x45, StartOf(kMain) + 0x25}};
    if (routine == kJoin) moment.callers.erase(moment.callers.begin());
    if (Percent(15)) return writer.AddSample(Pmu::kFetch, {Fetch().raw(), ip, ip >> 16, 0}, moment);
    data_ = {};
    data2_ = {};
    data3_ = {};
    address_ = 0;
    if (routine == kCompare) {
      data_ = data_.WithFlag<"BrnRet">(true)
                  .WithFlag<"OpBrnTaken">(Percent(50))
                  .WithFlag<"OpBrnMisp">(Percent(ip % 64 == 16 ? 35 : 2));
    } else if (routine != kJoin) {
      Access(routine, thread);
    }
    const uint64_t completion = 1 + Below(12);
    data_ = *data_.With<"CompToRetCtr">(completion)
                 ->With<"TagToRetCtr">(completion + 5 + Below(20) + data3_.Get<"DcMissLat">());
    writer.AddSample(
        Pmu::kOp,
        {OpCtl().WithFlag<"En">(true).WithFlag<"Val">(true).raw(), ip, data_.raw(), data2_.raw(),
         data3_.raw(), address_, address_ & 0xf'ffff'ffff, routine == kCompare ? ip + 0x40 : 0},
        moment);
  }

  uint64_t Below(uint64_t limit) { return random_() % limit; }

 private:
  bool Percent(uint64_t share) { return Below(100) < share; }

  FetchCtl Fetch() {
    const bool miss = Percent(4);
    return *FetchCtl()
                .WithFlag<"En">(true)
                .WithFlag<"Val">(true)
                .WithFlag<"Comp">(true)
                .WithFlag<"PhyAddrValid">(true)
                .WithFlag<"IcMiss">(miss)
                .WithFlag<"FetchOcMiss">(miss || Percent(10))
                .With<"Lat">((miss ? 16 : 4) + Below(4));
  }

  void Access(Routine routine, uint32_t thread) {
    const bool contended = routine == kCount || routine == kTicket;
    const bool load = !contended || Percent(60);
    address_ = routine == kCount    ? kFalselySharedLine + (8 * thread)
               : routine == kTicket ? kTrulySharedLine
                                    : kHeap + (8 * Below(1 << 20));
    data3_ = *data3_.WithFlag<"LdOp">(load)
                  .WithFlag<"StOp">(!load)
                  .WithFlag<"DcLinAddrValid">(true)
                  .WithFlag<"DcPhyAddrValid">(true)
                  .With<"OpMemWidth">(4);
    if (routine == kProbe && Percent(30)) {
      const bool walk = Percent(40);
      data3_ =
          *data3_.WithFlag<"DcL1TlbMiss">(true).WithFlag<"DcL2TlbMiss">(walk).With<"TlbRefillLat">(
              walk ? 60 + Below(90) : 7);
    }
    if (!load || !Percent(routine == kScan ? 25 : 55)) return;
    if (contended) return Miss(2, 130);
    if (Percent(30)) return Miss(0, 12);
    if (Percent(30)) return Miss(1, 45);
    data2_ = data2_.WithFlag<"RmtNode">(routine == kProbe && Percent(80));
    Miss(3, data2_.Get<"RmtNode">() ? 480 : 280);
  }

  void Miss(uint64_t source, uint64_t latency) {
    data2_ = *data2_.WithFlag<"CacheHitSt">(source == 1).With<"DataSrc", Generation::kZen4>(source);
    data3_ = *data3_.WithFlag<"DcMiss">(true)
                  .WithFlag<"L2Miss">(source != 0)
                  .With<"DcMissLat">(latency + Below(1 + Below(latency)));
  }

  std::mt19937_64 random_{1};
  OpData data_;
  OpData2 data2_;
  OpData3 data3_;
  uint64_t address_ = 0;
};

}  // namespace

CaptureWriter RecordProgram(size_t samples) {
  CaptureWriter writer(kZen4Machine, true);
  for (uint32_t thread = 0; thread < kThreads; ++thread) {
    writer.AddName(CaptureWriter::kPid + thread,
                   thread == 0 ? "join" : absl::StrCat("worker", thread), {1});
  }
  writer.AddMapping({kCode, kRoutineBytes * (kCompare + 1), 0, "//anon"}, {2});
  Program program;
  uint64_t time = 5'000'000'000'000;
  for (size_t i = 0; i < samples; ++i) {
    program.AddSample(writer, time += 1 + program.Below(16000), i < samples / 3);
    if (i % 4096 == 4095) writer.EndRound();
  }
  return writer;
}

}  // namespace pmukit::ibs::test
