#ifndef PMUKIT_IBS_FETCH_SAMPLE_H_
#define PMUKIT_IBS_FETCH_SAMPLE_H_

#include <cstdint>
#include <optional>
#include <string_view>

#include "pmukit/ibs/cpu.h"
#include "pmukit/ibs/payload.h"
#include "pmukit/ibs/registers.h"
#include "pmukit/ibs/sample_values.h"

namespace pmukit::ibs {

// What IBS saw of one instruction fetch. A field is absent if it does not apply to the fetch, if
// the CPU lacks it, or if an erratum spoils it. The sample holds a copy of its registers. Times are
// in cycles.
class FetchSample {
 public:
  // Empty if the payload is too short or as long as an op's, or if it holds no sample: its Val bit
  // is clear, or it is one of those with address 0 that erratum 1197 makes up.
  static std::optional<FetchSample> Decode(std::string_view payload, Cpu cpu = {}) {
    const std::optional<FetchRegisters> registers = FetchRegisters::From(payload);
    if (payload.size() >= internal::LeastPayloadSize(Pmu::kOp)) return std::nullopt;
    if (!registers || !registers->ctl.Get<"Val">()) return std::nullopt;
    const Traits traits = cpu.TraitsFor(registers->caps);
    if (traits.generation == Generation::kZen3 && registers->lin_ad == 0) return std::nullopt;
    return FetchSample(*registers, traits);
  }

  const FetchRegisters& registers() const { return registers_; }
  Traits traits() const { return traits_; }

  uint64_t linear_address() const { return registers_.lin_ad; }
  // The kernel hides it from unprivileged users by zeroing it.
  std::optional<uint64_t> physical_address() const {
    return internal::When(translated() && registers_.phys_ad != 0, registers_.phys_ad);
  }
  bool completed() const { return ctl().Get<"Comp">(); }
  // It was abandoned before it could hit or miss, so it has no latency or misses.
  bool killed() const {
    return !completed() && !translated() && !ctl().Get<"IcMiss">() && !ctl().Get<"L1TlbMiss">() &&
           !ctl().Get<"L2TlbMiss">();
  }
  std::optional<uint32_t> latency() const { return internal::When(measured(), ctl().Get<"Lat">()); }

  std::optional<bool> op_cache_miss() const { return Miss<"FetchOcMiss">(zen4()); }
  // Erratum 1238 spoils this one.
  std::optional<bool> ic_miss() const { return Miss<"IcMiss">(!early_zen3()); }
  std::optional<bool> l2_miss() const {
    return Miss<"L2Miss">(completed() && FetchCtl::Has<"L2Miss">(traits_.generation));
  }
  std::optional<bool> l3_miss() const { return Miss<"FetchL3Miss">(zen4()); }

  std::optional<bool> l1_tlb_miss() const { return Miss<"L1TlbMiss">(true); }
  std::optional<bool> l2_tlb_miss() const { return Miss<"L2TlbMiss">(true); }
  std::optional<uint32_t> tlb_refill_latency() const {
    if (!measured() || !registers_.extd_ctl) return std::nullopt;
    return registers_.extd_ctl->Get<"IbsItlbRefillLat">();
  }
  std::optional<PageSize> page_size() const {
    if (!translated()) return std::nullopt;
    constexpr PageSize kErratum1347[] = {PageSize::k4K, PageSize::k16K, PageSize::k2M,
                                         PageSize::k1G};
    const uint32_t code = ctl().Get<"L1TlbPgSz">();
    return early_zen3() ? kErratum1347[code] : internal::PageSizeOf(code);
  }

 private:
  FetchSample(const FetchRegisters& registers, Traits traits)
      : registers_(registers), traits_(traits) {}

  FetchCtl ctl() const { return registers_.ctl; }
  bool zen4() const { return traits_.caps.Get<"Zen4">(); }
  bool early_zen3() const { return traits_.generation == Generation::kZen3; }
  bool translated() const { return ctl().Get<"PhyAddrValid">(); }
  bool measured() const {
    return translated() || (traits_.generation < Generation::kZen6 && !killed());
  }

  template <FieldName kName>
  std::optional<bool> Miss(bool valid) const {
    return internal::When(valid && measured(), ctl().Get<kName>());
  }

  FetchRegisters registers_;
  Traits traits_;
};

}  // namespace pmukit::ibs

#endif  // PMUKIT_IBS_FETCH_SAMPLE_H_
