#ifndef PMUKIT_IBS_PAYLOAD_H_
#define PMUKIT_IBS_PAYLOAD_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "pmukit/common/base/endian.h"
#include "pmukit/ibs/generation.h"
#include "pmukit/ibs/registers.h"

// A payload is the data of PERF_SAMPLE_RAW, without its size: a caps word, then registers.
namespace pmukit::ibs {
namespace internal {

// Steps through a payload whose size has been checked.
class PayloadReader {
 public:
  explicit PayloadReader(std::string_view payload) : payload_(payload) {}

  Caps caps() const { return Caps(pmukit::internal::LoadLittle<uint32_t>(payload_.data())); }

  template <typename Register = uint64_t>
  Register Next() {
    next_ += 8;
    return Register(pmukit::internal::LoadLittle<uint64_t>(&payload_[next_ - 8]));
  }

  // Old kernels leave out registers that the caps word announces.
  template <typename Register = uint64_t>
  std::optional<Register> NextIf(bool announced) {
    if (!announced || next_ + 8 > payload_.size()) return std::nullopt;
    return Next<Register>();
  }

 private:
  std::string_view payload_;
  size_t next_ = 4;
};

constexpr size_t LeastPayloadSize(Pmu pmu) { return 4 + (8 * (pmu == Pmu::kOp ? 7 : 3)); }

constexpr size_t AnnouncedPayloadSize(Pmu pmu, Caps caps) {
  const auto size_if = [](bool announced) -> size_t { return announced ? 8 : 0; };
  return LeastPayloadSize(pmu) +
         (pmu == Pmu::kOp ? size_if(caps.Get<"BrnTrgt">()) + size_if(caps.Get<"OpData4">())
                          : size_if(caps.Get<"FetchCtlExtd">()));
}

}  // namespace internal

// The PMU for which the payload has a valid caps word and exactly the size that the word implies.
inline std::optional<Pmu> RecognizePayload(std::string_view payload) {
  if (payload.size() < internal::LeastPayloadSize(Pmu::kFetch)) return std::nullopt;
  const Caps caps = internal::PayloadReader(payload).caps();
  if (!caps.Get<"Valid">() || !caps.Get<"OpSam">() || !caps.Get<"FetchSam">()) return std::nullopt;
  for (const Pmu pmu : {Pmu::kOp, Pmu::kFetch}) {
    if (payload.size() == internal::AnnouncedPayloadSize(pmu, caps)) return pmu;
  }
  return std::nullopt;
}

// The registers of an op sample as the kernel stored them, stale values and all.
struct OpRegisters {
  // Empty if the payload is too short.
  static std::optional<OpRegisters> From(std::string_view payload) {
    if (payload.size() < internal::LeastPayloadSize(Pmu::kOp)) return std::nullopt;
    internal::PayloadReader reader(payload);
    return OpRegisters{
        .caps = reader.caps(),
        .ctl = reader.Next<OpCtl>(),
        .rip = reader.Next(),
        .data = reader.Next<OpData>(),
        .data2 = reader.Next<OpData2>(),
        .data3 = reader.Next<OpData3>(),
        .dc_lin_ad = reader.Next(),
        .dc_phys_ad = reader.Next(),
        .br_target = reader.NextIf(reader.caps().Get<"BrnTrgt">()),
        .data4 = reader.NextIf<OpData4>(reader.caps().Get<"OpData4">()),
    };
  }

  Caps caps = {};
  OpCtl ctl = {};
  uint64_t rip = 0;
  OpData data = {};
  OpData2 data2 = {};
  OpData3 data3 = {};
  uint64_t dc_lin_ad = 0;
  uint64_t dc_phys_ad = 0;
  std::optional<uint64_t> br_target = {};
  std::optional<OpData4> data4 = {};
};

// The same for a fetch sample.
struct FetchRegisters {
  static std::optional<FetchRegisters> From(std::string_view payload) {
    if (payload.size() < internal::LeastPayloadSize(Pmu::kFetch)) return std::nullopt;
    internal::PayloadReader reader(payload);
    return FetchRegisters{
        .caps = reader.caps(),
        .ctl = reader.Next<FetchCtl>(),
        .lin_ad = reader.Next(),
        .phys_ad = reader.Next(),
        .extd_ctl = reader.NextIf<FetchExtdCtl>(reader.caps().Get<"FetchCtlExtd">()),
    };
  }

  Caps caps = {};
  FetchCtl ctl = {};
  uint64_t lin_ad = 0;
  uint64_t phys_ad = 0;
  std::optional<FetchExtdCtl> extd_ctl = {};
};

}  // namespace pmukit::ibs

#endif  // PMUKIT_IBS_PAYLOAD_H_
