#ifndef PMUKIT_IBS_STREAM_DATA_SRC_H_
#define PMUKIT_IBS_STREAM_DATA_SRC_H_

#include <linux/perf_event.h>

#include <cstdint>
#include <optional>

#include "pmukit/common/registers/register.h"
#include "pmukit/common/registers/register_value.h"
#include "pmukit/ibs/profile/views.h"

namespace pmukit::ibs::internal {

inline constexpr auto kDataSrc =
    DeclareRegister({"data_src", 64, "PERF_SAMPLE_DATA_SRC", "Linux's summary of a memory access"},
                    {
                        Field("Op", Bits(4, 0), "PERF_MEM_OP flags"),
                        Field("Lvl", Bits(18, 5), "PERF_MEM_LVL flags"),
                        Field("Snoop", Bits(23, 19), "PERF_MEM_SNOOP flags"),
                        Field("Lock", Bits(25, 24), "PERF_MEM_LOCK flags"),
                        Field("Tlb", Bits(32, 26), "PERF_MEM_TLB flags"),
                        Field("LvlNum", Bits(36, 33), "The level, which newer kernels give too"),
                        Field("Remote", Bit(37), "It is beyond this core or node"),
                        Field("Hops", Bits(45, 43), "1 for the same node"),
                    });

class DataSrc {
 public:
  explicit DataSrc(uint64_t word) : word_(word) {}

  bool is_load() const { return (word_.Get<"Op">() & PERF_MEM_OP_LOAD) != 0; }
  bool is_store() const { return (word_.Get<"Op">() & PERF_MEM_OP_STORE) != 0; }
  bool is_prefetch() const { return (word_.Get<"Op">() & PERF_MEM_OP_PFETCH) != 0; }
  bool hit_modified() const { return (word_.Get<"Snoop">() & PERF_MEM_SNOOP_HITM) != 0; }
  bool locked() const { return (word_.Get<"Lock">() & PERF_MEM_LOCK_LOCKED) != 0; }

  std::optional<bool> l1_tlb_miss() const {
    if (l2_tlb_miss() == true) return true;
    const uint32_t tlb = word_.Get<"Tlb">() & (PERF_MEM_TLB_L1 | PERF_MEM_TLB_L2);
    return l2_tlb_miss() && (tlb == PERF_MEM_TLB_L1 || tlb == PERF_MEM_TLB_L2)
               ? std::optional(tlb == PERF_MEM_TLB_L2)
               : std::nullopt;
  }
  std::optional<bool> l2_tlb_miss() const {
    const uint32_t tlb = word_.Get<"Tlb">() & (PERF_MEM_TLB_HIT | PERF_MEM_TLB_MISS);
    return tlb == 0 ? std::nullopt : std::optional(tlb != PERF_MEM_TLB_HIT);
  }

  Level level() const {
    using enum Level;
    const uint32_t flags = word_.Get<"Lvl">();
    if ((flags & PERF_MEM_LVL_MISS) != 0) return kUnknown;  // It says only where the data was not.
    const bool remote = word_.Get<"Remote">();
    const bool same_node = word_.Get<"Hops">() == 1;
    const Level cache = !remote ? kLocalCache : same_node ? kPeerCache : kRemoteCache;
    const Level numbered[] = {/*none*/ kUnknown,
                              /*L1*/ kL1,
                              /*L2*/ kL2,
                              /*L3*/ remote ? cache : kL3,
                              /*L4*/ cache,
                              /*L2_MHB*/ kMissBuffer,
                              /*MSC*/ kUnknown,
                              /*L0*/ kL1,
                              /*UNC*/ kUncached,
                              /*CXL*/ kExtensionMemory,
                              /*IO*/ kIo,
                              /*ANY_CACHE*/ cache,
                              /*LFB*/ kMissBuffer,
                              /*RAM*/ remote ? kRemoteDram : kLocalDram,
                              /*PMEM*/ kLongLatencyDimm,
                              /*NA*/ kUnknown};  // By PERF_MEM_LVLNUM.
    if (numbered[word_.Get<"LvlNum">()] != kUnknown) return numbered[word_.Get<"LvlNum">()];
    constexpr std::pair<uint32_t, Level> kFlagged[] = {
        {PERF_MEM_LVL_L1, kL1},
        {PERF_MEM_LVL_LFB, kMissBuffer},
        {PERF_MEM_LVL_L2, kL2},
        {PERF_MEM_LVL_L3 | PERF_MEM_LVL_REM_CCE1, kLocalCache},
        {PERF_MEM_LVL_L3, kL3},
        {PERF_MEM_LVL_REM_CCE1, kPeerCache},
        {PERF_MEM_LVL_REM_CCE2, kRemoteCache},
        {PERF_MEM_LVL_LOC_RAM, kLocalDram},
        {PERF_MEM_LVL_REM_RAM1, kRemoteDram},
        {PERF_MEM_LVL_REM_RAM2, kRemoteDram},
        {PERF_MEM_LVL_IO, kIo},
        {PERF_MEM_LVL_UNC, kUncached}};
    for (const auto& [bits, level] : kFlagged) {
      if ((flags & bits) == bits) return level;
    }
    return kUnknown;
  }

  std::optional<bool> missed_l1() const {
    constexpr uint32_t kMemorySideCache = 6;
    const Level served = level();
    if (served == Level::kUncached) return std::nullopt;
    if (served != Level::kUnknown) return served != Level::kL1;
    const bool says_so =
        (word_.Get<"Lvl">() & PERF_MEM_LVL_MISS) != 0 || word_.Get<"LvlNum">() == kMemorySideCache;
    return says_so ? std::optional(true) : std::nullopt;
  }

 private:
  RegisterValue<kDataSrc> word_;
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_STREAM_DATA_SRC_H_
