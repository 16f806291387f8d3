#ifndef PMUKIT_IBS_OP_SAMPLE_H_
#define PMUKIT_IBS_OP_SAMPLE_H_

#include <cstdint>
#include <optional>
#include <string_view>

#include "pmukit/ibs/cpu.h"
#include "pmukit/ibs/payload.h"
#include "pmukit/ibs/registers.h"
#include "pmukit/ibs/sample_values.h"

namespace pmukit::ibs {

// What IBS saw of one micro-op. A field is absent if it does not apply to the op, if the CPU lacks
// it, or if an erratum spoils it. The sample holds a copy of its registers. Times are in cycles.
class OpSample {
 public:
  // Empty if the payload is too short, or if its Val bit says that it holds no sample.
  static std::optional<OpSample> Decode(std::string_view payload, Cpu cpu = {}) {
    const std::optional<OpRegisters> registers = OpRegisters::From(payload);
    if (!registers || !registers->ctl.Get<"Val">()) return std::nullopt;
    return OpSample(*registers, cpu.TraitsFor(registers->caps));
  }

  const OpRegisters& registers() const { return registers_; }
  Traits traits() const { return traits_; }

  // Any op.
  std::optional<uint64_t> rip() const {
    return internal::When(!(Can<"RipInvalidChk">() && data().Get<"RipInvalid">()), registers_.rip);
  }
  uint32_t tag_to_retire() const { return data().Get<"TagToRetCtr">(); }
  uint32_t completion_to_retire() const { return data().Get<"CompToRetCtr">(); }
  std::optional<bool> microcode() const { return Field<"Microcode">(data(), true); }

  // Branches.
  bool is_branch() const { return data().Get<"BrnRet">(); }
  std::optional<bool> branch_taken() const { return Field<"OpBrnTaken">(data(), is_branch()); }
  std::optional<bool> branch_mispredicted() const {
    return Field<"OpBrnMisp">(data(), is_branch());
  }
  std::optional<bool> branch_is_return() const { return Field<"OpReturn">(data(), is_branch()); }
  std::optional<bool> branch_fused() const { return Field<"BrnFuse">(data(), is_branch()); }
  std::optional<uint64_t> branch_target() const {
    return is_branch() && registers_.br_target != 0U ? registers_.br_target : std::nullopt;
  }

  // Loads and stores. One op can be both.
  bool is_load() const { return data3().Get<"LdOp">(); }
  bool is_store() const { return data3().Get<"StOp">(); }
  std::optional<bool> software_prefetch() const { return Access<"SwPf">(); }
  std::optional<bool> misaligned() const { return Access<"DcMisAcc">(); }
  std::optional<bool> locked() const { return Access<"DcLockedOp">(); }
  std::optional<bool> uncacheable() const { return Access<"DcUcMemAcc">(); }
  std::optional<bool> write_combining() const { return Access<"DcWcMemAcc">(); }
  std::optional<bool> streaming_store() const {
    return internal::When(is_store() && Can<"StrmStRmtSocket">(), data2().Get<"StrmSt">());
  }
  std::optional<uint32_t> access_bytes() const {
    const uint32_t code = Access<"OpMemWidth">().value_or(0);
    return internal::When(code != 0, uint32_t{1} << code >> 1);
  }
  std::optional<uint64_t> linear_address() const {
    return internal::When(is_access() && linear_valid(), registers_.dc_lin_ad);
  }
  // The kernel hides it from unprivileged users by zeroing it.
  std::optional<uint64_t> physical_address() const {
    const bool valid = physical_valid() && (linear_valid() || !Can<"Zen4">());
    return internal::When(is_access() && valid && registers_.dc_phys_ad != 0,
                          registers_.dc_phys_ad);
  }

  // The caches, for loads and stores. The first two need a cacheable one.
  std::optional<bool> dc_miss() const { return Access<"DcMiss">(cacheable()); }
  std::optional<bool> l2_miss() const { return Access<"L2Miss">(cacheable() && !erratum_1293()); }
  std::optional<bool> miss_joined_another() const { return Access<"DcMissNoMabAlloc">(); }
  std::optional<uint32_t> open_misses() const {
    return Access<"OpDcMissOpenMemReqs">(!erratum_1293());
  }
  // For loads that missed, prefetches included.
  std::optional<uint32_t> dc_miss_latency() const { return Access<"DcMissLat">(load_missed()); }

  // For loads that missed L2.
  std::optional<DataSource> data_source() const {
    // Before L2Miss existed, the source alone tells.
    if (!load_missed() || erratum_1293() || l2_miss() == false) return std::nullopt;
    return internal::DataSourceOf(data2(), traits_);
  }
  std::optional<bool> remote_node() const { return Field<"RmtNode">(data2(), has_source()); }
  std::optional<bool> remote_socket() const {
    return internal::When(has_source() && Can<"StrmStRmtSocket">(), data2().Get<"RmtSocket">());
  }
  // The state of the line in the cache that supplied it. No Zen 3 reports this correctly.
  std::optional<LineState> line_state() const {
    const bool zen3 = Is(Generation::kZen3, Generation::kZen3Ryzen);
    const std::optional<bool> owned = Field<"CacheHitSt">(
        data2(), has_source() && !zen3 && internal::SourceHasLineState(data2(), traits_));
    return internal::When(owned.has_value(),
                          owned == true ? LineState::kOwned : LineState::kModified);
  }

  // The data TLB.
  std::optional<bool> l1_tlb_miss() const { return Access<"DcL1TlbMiss">(tlb_valid()); }
  std::optional<bool> l2_tlb_miss() const {
    return Access<"DcL2TlbMiss">(tlb_valid() && !erratum_718());
  }
  std::optional<uint32_t> tlb_refill_latency() const {
    return Access<"TlbRefillLat">(physical_valid() || !Can<"Zen4">());
  }
  std::optional<PageSize> page_size() const {
    if (!is_access() || !linear_valid() || !physical_valid()) return std::nullopt;
    if (Can<"OpDtlbPgSize">()) return internal::PageSizeOf(data3().Get<"DcPageSize">());
    if (data3().Get<"DcL1TlbHit1G">()) return PageSize::k1G;
    if (data3().Get<"DcL1TlbHit2M">()) return PageSize::k2M;
    if (!data3().Get<"DcL1TlbMiss">()) return PageSize::k4K;
    if (erratum_718()) return std::nullopt;
    if (data3().Get<"DcL2TlbHit1G">()) return PageSize::k1G;
    return data3().Get<"DcL2TlbHit2M">() ? PageSize::k2M : PageSize::k4K;
  }

 private:
  OpSample(const OpRegisters& registers, Traits traits) : registers_(registers), traits_(traits) {}

  OpData data() const { return registers_.data; }
  OpData2 data2() const { return registers_.data2; }
  OpData3 data3() const { return registers_.data3; }

  template <FieldName kName>
  bool Can() const {
    return traits_.caps.Get<kName>();
  }
  template <typename... Generations>
  bool Is(Generations... generations) const {
    return ((traits_.generation == generations) || ...);
  }
  template <FieldName kName, typename Register>
  auto Field(Register value, bool valid) const
      -> std::optional<decltype(value.template Get<kName>())> {
    return internal::When(valid && Register::template Has<kName>(traits_.generation),
                          value.template Get<kName>());
  }
  template <FieldName kName>
  auto Access(bool valid = true) const -> std::optional<decltype(OpData3().Get<kName>())> {
    return Field<kName>(data3(), valid && is_access());
  }

  bool is_access() const { return is_load() || is_store(); }
  bool cacheable() const { return !data3().Get<"DcUcMemAcc">(); }
  bool load_missed() const { return is_load() && cacheable() && data3().Get<"DcMiss">(); }
  bool has_source() const { return data_source().has_value(); }
  bool linear_valid() const { return data3().Get<"DcLinAddrValid">(); }
  bool physical_valid() const { return data3().Get<"DcPhyAddrValid">(); }
  bool tlb_valid() const { return linear_valid() && (physical_valid() || !Can<"OpDtlbPgSize">()); }
  bool erratum_1293() const { return internal::HitsErratum1293(data3(), traits_); }
  // The bits about the L2 TLB stick once they are set.
  bool erratum_718() const { return Is(Generation::kFam15h, Generation::kFam15hModel10h); }

  OpRegisters registers_;
  Traits traits_;
};

}  // namespace pmukit::ibs

#endif  // PMUKIT_IBS_OP_SAMPLE_H_
