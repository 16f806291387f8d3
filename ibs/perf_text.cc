#include "pmukit/ibs/perf_text.h"

#include <array>
#include <optional>
#include <string_view>

#include "pmukit/ibs/payload.h"
#include "pmukit/ibs/perf_line.h"
#include "pmukit/ibs/perfdata/sample.h"
#include "pmukit/ibs/sample_values.h"

// This file follows perf, not OpSample and FetchSample: perf prints some stale fields, and prints
// every generation's counters with the widths of the latest.
namespace pmukit::ibs::internal {
namespace {

using SourceNames = std::array<std::string_view, 13>;  // By DataSrc.
constexpr std::string_view kReserved = "(reserved)";

constexpr SourceNames kOldSourceNames = {
    "", kReserved, "Local node cache", "DRAM", "Remote node cache", kReserved, kReserved, "Other"};

constexpr SourceNames kZen4SourceNames6Dot1 = {
    "",
    "Local L3 or other L1/L2 in CCX",
    "A peer cache in a near CCX",
    "Data returned from DRAM",
    kReserved,
    "A peer cache in a far CCX",
    "DRAM address map with \"long latency\" bit set",
    "Data returned from MMIO/Config/PCI/APIC",
    "Extension Memory (S-Link, GenZ, etc)",
    kReserved,
    kReserved,
    kReserved,
    "Peer Agent Memory",
};

constexpr SourceNames kZen4SourceNames = {
    "",
    "Local L3 or other L1/L2 in CCX",
    "Another CCX cache in the same NUMA node",
    "DRAM",
    kReserved,
    "Another CCX cache in a different NUMA node",
    "Long-latency DIMM",
    "MMIO/Config/PCI/APIC",
    "Extension Memory",
    kReserved,
    kReserved,
    kReserved,
    "Coherent Memory of a different processor type",
};

// Writes the IBS lines of one sample.
class RegisterText {
 public:
  RegisterText(PerfLine& out, PerfVersion version, Traits traits)
      : out_(out), version_(version), traits_(traits) {}

  void Write(const FetchRegisters& fetch) {
    if (!fetch.ctl.Get<"En">() || !fetch.ctl.Get<"Val">()) return;
    const bool translated = fetch.ctl.Get<"PhyAddrValid">();
    const bool measured = translated || !is_2026() || traits_.generation < kZen6;
    WriteFetchCtl(fetch.ctl, measured);
    out_.AddressLine<"IbsFetchLinAd">(fetch.lin_ad);
    if (translated) out_.AddressLine<"IbsFetchPhysAd">(fetch.phys_ad);
    if (measured && fetch.extd_ctl) {
      out_.Start<"ic_ibs_ext_ctl">(fetch.extd_ctl->raw());
      out_.Number<"IbsItlbRefillLat", 3>(*fetch.extd_ctl);
      out_.End();
    }
  }

  void Write(const OpRegisters& op) {
    if (!op.ctl.Get<"En">() || !op.ctl.Get<"Val">()) return;
    WriteOpCtl(op.ctl);
    if (!op.data.Get<"RipInvalid">()) out_.AddressLine<"IbsOpRip">(op.rip);
    WriteOpData(op.data);
    if (!HitsErratum1293(op.data3, traits_)) WriteOpData2(op.data2);
    WriteOpData3(op.data3);
    const bool linear_valid = op.data3.Get<"DcLinAddrValid">();
    if (linear_valid) out_.AddressLine<"IbsDCLinAd">(op.dc_lin_ad);
    const bool hidden = is_2026() && (op.dc_phys_ad == 0 || (zen4() && !linear_valid));
    if (op.data3.Get<"DcPhyAddrValid">() && !hidden) out_.AddressLine<"IbsDCPhysAd">(op.dc_phys_ad);
    if (const uint64_t target = op.br_target.value_or(0); op.data.Get<"BrnRet">() && target != 0) {
      out_.AddressLine<"IbsBrTarget">(target);
    }
    if (op.data4) {
      out_.Start<"ibs_op_data4">(op.data4->raw());
      out_.Flags<"LdResync">(*op.data4);
      out_.End();
    }
  }

 private:
  bool zen4() const { return traits_.caps.Get<"Zen4">(); }
  bool early_zen3() const { return traits_.generation == kZen3; }
  bool is_2026() const { return version_ == PerfVersion::kYear2026; }
  template <FieldName kCapability>
  bool ShowsNew() const {
    return is_2026() && traits_.caps.Get<kCapability>();
  }

  void WriteFetchCtl(FetchCtl ctl, bool measured) {
    static constexpr std::string_view kSizes[] = {"4KB", "2MB", "1GB", "RESERVED"};
    static constexpr std::string_view kErratum1347Sizes[] = {"4KB", "16KB", "2MB", "1GB"};
    out_.Start<"ibs_fetch_ctl">(ctl.raw());
    out_.Number<"MaxCnt", 7>(ctl);
    out_.Number<"Cnt", 7>(ctl);
    if (!measured) {
      out_.Flags<"En", "Val", "Comp", "PhyAddrValid", "RandEn", "L3MissOnly">(ctl);
      return out_.End();
    }
    out_.Number<"Lat", 5>(ctl);
    out_.Flags<"En", "Val", "Comp">(ctl);
    if (!early_zen3()) out_.Flags<"IcMiss">(ctl);  // Erratum 1238.
    out_.Flags<"PhyAddrValid">(ctl);
    if (ctl.Get<"PhyAddrValid">()) {
      out_.Fixed<" L1TlbPgSz ">();
      out_.Text((early_zen3() ? kErratum1347Sizes : kSizes)[ctl.Get<"L1TlbPgSz">()]);
    }
    out_.Flags<"L1TlbMiss", "L2TlbMiss", "RandEn">(ctl);
    if (ctl.Get<"Comp">()) out_.Flags<"L2Miss">(ctl);
    if (zen4()) out_.Flags<"L3MissOnly", "FetchOcMiss", "FetchL3Miss">(ctl);
    out_.End();
  }

  void WriteOpCtl(OpCtl ctl) {
    out_.Start<"ibs_op_ctl">(ctl.raw());
    out_.Number<"MaxCnt", 9, kZen>(ctl);
    if (zen4()) out_.Flags<"L3MissOnly">(ctl);
    out_.Flags<"En", "Val", "CntCtl">(ctl);
    ctl.Get<"CntCtl">() ? out_.Fixed<"=uOps">() : out_.Fixed<"=cycles">();
    out_.Number<"CurCnt", 9, kZen>(ctl);
    if (ShowsNew<"OpLdLat">()) {
      out_.Number<"LdLatThrsh", 2>(ctl);
      out_.Flags<"LdLatEn">(ctl);
    }
    out_.End();
  }

  void WriteOpData(OpData data) {
    out_.Start<"ibs_op_data">(data.raw());
    out_.Number<"CompToRetCtr", 5>(data);
    out_.Number<"TagToRetCtr", 5>(data);
    if (data.Get<"BrnRet">()) out_.Flags<"OpReturn", "OpBrnTaken", "OpBrnMisp">(data);
    out_.Flags<"BrnRet">(data);
    out_.Char(' ');
    out_.Flags<"RipInvalid", "BrnFuse", "Microcode">(data);
    out_.End();
  }

  void WriteOpData2(OpData2 data2) {
    out_.Start<"ibs_op_data2">(data2.raw());
    if (ShowsNew<"StrmStRmtSocket">()) out_.Flags<"RmtSocket", "StrmSt">(data2);
    if (SourceHasLineState(data2, traits_)) {
      out_.Flags<"CacheHitSt">(data2);
      data2.Get<"CacheHitSt">() ? out_.Fixed<"=O-State">() : out_.Fixed<"=M-state">();
    }
    out_.Flags<"RmtNode">(data2);
    if (const uint32_t code = DataSourceCode(data2, traits_);
        code != 0 && code < kZen4SourceNames.size()) {
      out_.Fixed<" DataSrc ">();
      out_.Decimal(code);
      out_.Char('=');
      out_.Text(source_names()[code]);
    }
    out_.End();
  }

  const SourceNames& source_names() const {
    if (!zen4()) return kOldSourceNames;
    return version_ == PerfVersion::kLinux6Dot1 ? kZen4SourceNames6Dot1 : kZen4SourceNames;
  }

  void WriteOpData3(OpData3 data3) {
    static constexpr std::string_view kSizes[] = {"  4K", "  2M", "  1G", "  ??"};
    const bool translated = data3.Get<"DcPhyAddrValid">();
    const bool page_size_field = ShowsNew<"OpDtlbPgSize">();
    const bool spoilt = HitsErratum1293(data3, traits_);
    out_.Start<"ibs_op_data3">(data3.raw());
    out_.Flags<"LdOp", "StOp">(data3);
    if (!page_size_field) {
      out_.Flags<"DcL1TlbMiss", "DcL2TlbMiss", "DcL1TlbHit2M", "DcL1TlbHit1G", "DcL2TlbHit2M">(
          data3);
    } else if (translated) {
      out_.Flags<"DcL1TlbMiss", "DcL2TlbMiss">(data3);
      out_.Fixed<" DcPageSize ">();
      out_.Text(kSizes[data3.Get<"DcPageSize">()]);
    }
    out_.Flags<"DcMiss", "DcMisAcc", "DcWcMemAcc", "DcUcMemAcc", "DcLockedOp", "DcMissNoMabAlloc",
               "DcLinAddrValid", "DcPhyAddrValid">(data3);
    if (!page_size_field) out_.Flags<"DcL2TlbHit1G">(data3);
    if (!spoilt) out_.Flags<"L2Miss">(data3);
    out_.Flags<"SwPf">(data3);
    if (const uint32_t width = data3.Get<"OpMemWidth">(); width != 0) {
      out_.Fixed<" OpMemWidth ">();
      out_.RightAligned<2>(1U << (width - 1));
      out_.Fixed<" bytes">();
    }
    if (!spoilt) out_.Number<"OpDcMissOpenMemReqs", 2>(data3);
    out_.Number<"DcMissLat", 5>(data3);
    if (translated || !ShowsNew<"Zen4">()) out_.Number<"TlbRefillLat", 5>(data3);
    out_.End();
  }

  PerfLine& out_;
  PerfVersion version_;
  Traits traits_;
};

// As printf's "%#x".
void PrefixedHex(PerfLine& out, uint64_t value) {
  if (value == 0) return out.Char('0');
  out.Fixed<"0x">();
  out.Hex(value);
}

void SignedDecimal(PerfLine& out, int64_t value) {
  if (value < 0) out.Char('-');
  out.Decimal(value < 0 ? -value : value);
}

// Where a field is absent, perf prints the value that it starts from.
void WriteSampleLine(PerfLine& out, const perfdata::Sample& sample, const PerfTextStyle& style) {
  if ((style.sample_types & PERF_SAMPLE_CPU) != 0) {
    out.Decimal(sample.cpu().value_or(UINT32_MAX));
    out.Char(' ');
  }
  if ((style.sample_types & PERF_SAMPLE_TIME) != 0) {
    out.Decimal(sample.time().value_or(UINT64_MAX));
    out.Char(' ');
  }
  PrefixedHex(out, sample.record().offset - style.offset_origin);
  out.Fixed<" [0x">();
  out.Hex(sample.record().size());
  out.Fixed<"]: PERF_RECORD_SAMPLE(IP, 0x">();
  out.Hex(sample.record().misc());
  out.Fixed<"): ">();
  SignedDecimal(out, sample.pid().value_or(-1));
  out.Char('/');
  SignedDecimal(out, sample.tid().value_or(-1));
  out.Fixed<": ">();
  PrefixedHex(out, sample.ip().value_or(0));
  out.Fixed<" period: ">();
  out.Decimal(sample.period().value_or(sample.event().attr.sample_period));
  out.Fixed<" addr: ">();
  PrefixedHex(out, sample.addr().value_or(0));
  out.End();
}

template <typename Registers>
void WriteRegisters(PerfLine& out, std::string_view payload, const PerfTextStyle& style) {
  if (const std::optional<Registers> registers = Registers::From(payload)) {
    RegisterText(out, style.version, style.cpu.TraitsFor(registers->caps)).Write(*registers);
  }
}

}  // namespace

// Flattened, so that the write position stays in a register.
[[gnu::flatten]] char* WritePerfText(std::span<const RawSample> samples, const PerfTextStyle& style,
                                     char* out) {
  PerfLine line(out);
  for (const RawSample& sample : samples) {
    if (sample.pmu == Pmu::kOp) {
      WriteRegisters<OpRegisters>(line, sample.payload, style);
    } else {
      WriteRegisters<FetchRegisters>(line, sample.payload, style);
    }
    WriteSampleLine(line, perfdata::Sample(*sample.record), style);
  }
  return line.position();
}

}  // namespace pmukit::ibs::internal
