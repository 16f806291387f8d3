#ifndef PMUKIT_IBS_REGISTERS_H_
#define PMUKIT_IBS_REGISTERS_H_

#include "pmukit/common/registers/register.h"
#include "pmukit/common/registers/register_value.h"
#include "pmukit/ibs/generation.h"

// Every IBS register. Fields have the names that perf prints. These accessors give bits as they
// are; OpSample and FetchSample know which of them are stale.
namespace pmukit::ibs {
namespace internal {

using enum Generation;

inline constexpr GenerationSet kFrom12h = GenerationSet::From(kFam12h);
inline constexpr GenerationSet kFrom16h = GenerationSet::From(kFam16h);
inline constexpr GenerationSet kFromModel30h = GenerationSet::From(kFam15hModel30h);
inline constexpr GenerationSet kFromModel60h = GenerationSet::From(kFam15hModel60h);
inline constexpr GenerationSet kFromZen4 = GenerationSet::From(kZen4);
inline constexpr GenerationSet kFromZen5 = GenerationSet::From(kZen5);
inline constexpr GenerationSet kFromZen6 = GenerationSet::From(kZen6);
inline constexpr GenerationSet kBeforeZen4 = GenerationSet::Before(kZen4);
inline constexpr GenerationSet kBeforeZen5 = GenerationSet::Before(kZen5);
inline constexpr GenerationSet kOnly10h = GenerationSet::Of(kFam10h);
inline constexpr GenerationSet kOnlyZen3 = GenerationSet::Of(kZen3);
inline constexpr GenerationSet kFirstCores = GenerationSet::Of(kFam10h, kFam12h, kFam15h);
inline constexpr GenerationSet kFirstCoresAnd14h = kFirstCores | GenerationSet::Of(kFam14h);
inline constexpr GenerationSet kSmallCores = GenerationSet::Of(kFam14h, kFam16h);
inline constexpr GenerationSet kLargeCores = GenerationSet::All() - kSmallCores;
inline constexpr GenerationSet kL3IsSource1 = GenerationSet::Of(kFam10h, kFam15h);

inline constexpr NamedValue kPageSizes[] = {{0, "4K"}, {1, "2M"}, {2, "1G"}};
inline constexpr NamedValue kErratum1347PageSizes[] = {{0, "4K"}, {1, "16K"}, {2, "2M"}, {3, "1G"}};
inline constexpr NamedValue kCountedUnits[] = {{0, "cycles"}, {1, "ops"}};
inline constexpr NamedValue kLineStates[] = {{0, "modified"}, {1, "owned"}};
inline constexpr NamedValue kAccessWidths[] = {{0, "none"}, {1, "1B"},  {2, "2B"},  {3, "4B"},
                                               {4, "8B"},   {5, "16B"}, {6, "32B"}, {7, "64B"}};
inline constexpr NamedValue kOldSources[] = {
    {0, "none"}, {2, "local_node_cache"}, {3, "dram"}, {4, "remote_cache"}, {7, "io"}};
inline constexpr NamedValue kOldSourcesWithL3[] = {
    {0, "none"}, {1, "local_l3"},     {2, "local_node_cache"},
    {3, "dram"}, {4, "remote_cache"}, {7, "io"}};
inline constexpr NamedValue kZen4Sources[] = {
    {0, "none"}, {1, "local_l3"},         {2, "near_ccx_cache"},
    {3, "dram"}, {5, "remote_cache"},     {6, "long_latency_dimm"},
    {7, "io"},   {8, "extension_memory"}, {12, "peer_agent_memory"}};

consteval auto AddressRegister(const RegisterInfo& info) {
  return DeclareRegister(info, {Field("Address", Bits(63, 0), info.meaning).InHex()});
}

// clang-format off
inline constexpr auto kCaps = DeclareRegister(
    {"caps", 32, "CPUID 0x8000001b EAX", "What this IBS can do; it starts every raw sample"}, {
    Field("Valid", Bit(0), "The other bits are valid"),
    Field("FetchSam", Bit(1), "Fetch sampling"),
    Field("OpSam", Bit(2), "Op sampling"),
    Field("RdWrOpCnt", Bit(3), "The op counter is writable"),
    Field("OpCnt", Bit(4), "The op period can count ops"),
    Field("BrnTrgt", Bit(5), "The branch target register"),
    Field("OpCntExt", Bit(6), "The op counter has 27 bits"),
    Field("RipInvalidChk", Bit(7), "The RipInvalid bit"),
    Field("OpBrnFuse", Bit(8), "The BrnFuse bit"),
    Field("FetchCtlExtd", Bit(9), "The extended fetch control register"),
    Field("OpData4", Bit(10), "The fourth op data register"),
    Field("Zen4", Bit(11), "The Zen 4 extensions: L3 miss filter, more data sources"),
    Field("OpLdLat", Bit(12), "The load latency filter"),
    Field("Dis", Bit(13), "The second control registers, with their disable bits"),
    Field("FetchLat", Bit(14), "The fetch latency filter"),
    Field("Bit63Filter", Bit(15), "The filter on bit 63 of the address"),
    Field("StrmStRmtSocket", Bit(16), "The streaming store and remote socket bits"),
    Field("MemProfiler", Bit(18), "A separate memory profiler, which is no perf PMU"),
    Field("OpDtlbPgSize", Bit(19), "The data page size is one field"),
});

inline constexpr auto kFetchCtl = DeclareRegister(
    {"fetch_ctl", 64, "MSR 0xc0011030", "Fetch sampling control and result"}, {
    Field("MaxCnt", Bits(15, 0), "Sampling period, in fetches").Scaled(16),
    Field("Cnt", Bits(31, 16), "Fetches counted so far").Scaled(16),
    Field("Lat", Bits(47, 32), "Cycles until the fetch completed or was abandoned"),
    Field("En", Bit(48), "Sampling is on"),
    Field("Val", Bit(49), "A sample is ready"),
    Field("Comp", Bit(50), "The fetch completed"),
    Field("IcMiss", Bit(51), "Instruction cache miss").Only(GenerationSet::All() - kOnlyZen3),
    Field("IcMiss", Bit(51), "Instruction cache miss; unreliable (erratum 1238)").Only(kOnlyZen3),
    Field("PhyAddrValid", Bit(52), "The physical address and the page size are valid"),
    Field("L1TlbPgSz", Bits(54, 53), "Page size; needs PhyAddrValid").Values(kPageSizes)
        .Only(GenerationSet::All() - kOnlyZen3),
    Field("L1TlbPgSz", Bits(54, 53), "Page size (erratum 1347); needs PhyAddrValid")
        .Values(kErratum1347PageSizes).Only(kOnlyZen3),
    Field("L1TlbMiss", Bit(55), "L1 instruction TLB miss"),
    Field("L2TlbMiss", Bit(56), "L2 instruction TLB miss"),
    Field("RandEn", Bit(57), "Jitter the period"),
    Field("L2Miss", Bit(58), "L2 cache miss; needs Comp").Only(kFromModel60h),
    Field("L3MissOnly", Bit(59), "Keep only samples that miss L3").Only(kFromZen4),
    Field("FetchOcMiss", Bit(60), "Op cache miss").Only(kFromZen4),
    Field("FetchL3Miss", Bit(61), "L3 cache miss").Only(kFromZen4),
});

inline constexpr auto kFetchLinAd = AddressRegister(
    {"fetch_lin_ad", 64, "MSR 0xc0011031", "Linear address of the fetch"});

inline constexpr auto kFetchPhysAd = AddressRegister(
    {"fetch_phys_ad", 64, "MSR 0xc0011032", "Physical address of the fetch; needs PhyAddrValid"});

inline constexpr auto kOpCtl = DeclareRegister(
    {"op_ctl", 64, "MSR 0xc0011033", "Op sampling control"}, {
    Field("MaxCnt", Bits(15, 0), "Sampling period").Scaled(16).Only(kOnly10h),
    Field("MaxCnt", Bits(15, 0), "Sampling period").UpperBits(Bits(26, 20)).Scaled(16).Only(kFrom12h),
    Field("L3MissOnly", Bit(16), "Keep only samples that miss L3").Only(kFromZen4),
    Field("En", Bit(17), "Sampling is on"),
    Field("Val", Bit(18), "A sample is ready"),
    Field("CntCtl", Bit(19), "What the period counts").Values(kCountedUnits),
    Field("CurCnt", Bits(51, 32), "The count so far; its low 7 bits start at random").Only(kOnly10h),
    Field("CurCnt", Bits(58, 32), "The count so far; its low 7 bits start at random").Only(kFrom12h),
    Field("LdLatThrsh", Bits(62, 59), "Load latency threshold: (n + 1) * 128 cycles").Only(kFromZen5),
    Field("LdLatEn", Bit(63), "Keep only loads slower than the threshold").Only(kFromZen5),
});

inline constexpr auto kOpRip = AddressRegister(
    {"op_rip", 64, "MSR 0xc0011034", "Address of the op's instruction, unless RipInvalid"});

inline constexpr auto kOpData = DeclareRegister(
    {"op_data", 64, "MSR 0xc0011035", "Timing and branch outcome of the op"}, {
    Field("CompToRetCtr", Bits(15, 0), "Cycles from completion to retirement"),
    Field("TagToRetCtr", Bits(31, 16), "Cycles from tagging to retirement"),
    Field("OpBrnResync", Bit(32), "The op caused a pipeline resync").Only(kFirstCoresAnd14h),
    Field("OpMispReturn", Bit(33), "A mispredicted return").Only(kFirstCoresAnd14h),
    Field("OpReturn", Bit(34), "The branch is a return; needs BrnRet"),
    Field("OpBrnTaken", Bit(35), "The branch was taken; needs BrnRet"),
    Field("OpBrnMisp", Bit(36), "The branch was mispredicted; needs BrnRet"),
    Field("BrnRet", Bit(37), "The op is a branch that retired"),
    Field("RipInvalid", Bit(38), "The instruction's address is not valid").Only(kFrom12h),
    Field("BrnFuse", Bit(39), "The op is a fused branch").Only(kFromModel30h),
    Field("Microcode", Bit(40), "The op came from microcode").Only(kFromModel60h),
});

inline constexpr auto kOpData2 = DeclareRegister(
    {"op_data2", 64, "MSR 0xc0011036", "Where the data of a load that missed L2 came from"}, {
    Field("DataSrc", Bits(2, 0), "Source of the data").Values(kOldSourcesWithL3).Only(kL3IsSource1),
    Field("DataSrc", Bits(2, 0), "Source of the data").Values(kOldSources)
        .Only(kBeforeZen4 - kL3IsSource1),
    Field("DataSrc", Bits(2, 0), "Source of the data").UpperBits(Bits(7, 6)).Values(kZen4Sources)
        .Only(kFromZen4),
    Field("RmtNode", Bit(4), "The source is on another NUMA node").Only(kLargeCores),
    Field("CacheHitSt", Bit(5), "State of the line in the other cache; not valid on Zen 3")
        .Values(kLineStates).Only(kLargeCores),
    Field("StrmSt", Bit(8), "The op is a streaming store").Only(kFromZen6),
    Field("RmtSocket", Bit(9), "The source is on another socket").Only(kFromZen6),
});

inline constexpr auto kOpData3 = DeclareRegister(
    {"op_data3", 64, "MSR 0xc0011037", "The op's memory access"}, {
    Field("LdOp", Bit(0), "The op loads"),
    Field("StOp", Bit(1), "The op stores"),
    Field("DcL1TlbMiss", Bit(2), "L1 data TLB miss"),
    Field("DcL2TlbMiss", Bit(3), "L2 data TLB miss"),
    Field("DcL1TlbHit2M", Bit(4), "L1 data TLB hit in a 2M page").Only(kBeforeZen5),
    Field("DcL1TlbHit1G", Bit(5), "L1 data TLB hit in a 1G page").Only(kBeforeZen5),
    Field("DcPageSize", Bits(5, 4), "Page size; needs DcPhyAddrValid").Values(kPageSizes).Only(kFromZen5),
    Field("DcL2TlbHit2M", Bit(6), "L2 data TLB hit in a 2M page").Only(kBeforeZen5),
    Field("DcMiss", Bit(7), "L1 data cache miss"),
    Field("DcMisAcc", Bit(8), "The access is misaligned"),
    Field("DcLdBnkCon", Bit(9), "Bank conflict on a load").Only(kFirstCores),
    Field("DcStBnkCon", Bit(10), "Bank conflict on a store").Only(GenerationSet::Before(kFam14h)),
    Field("DcStToLdFwd", Bit(11), "A store was forwarded to the load").Only(kFirstCores | kSmallCores),
    Field("DcStToLdCan", Bit(12), "Forwarding a store to the load was cancelled").Only(kFirstCores),
    Field("DcWcMemAcc", Bit(13), "Write-combining memory"),
    Field("DcUcMemAcc", Bit(14), "Uncacheable memory; voids the miss fields"),
    Field("DcLockedOp", Bit(15), "The access is locked"),
    Field("DcMissNoMabAlloc", Bit(16), "The miss joined one under way, and took no new buffer"),
    Field("DcLinAddrValid", Bit(17), "The linear address is valid"),
    Field("DcPhyAddrValid", Bit(18), "The physical address is valid"),
    Field("DcL2TlbHit1G", Bit(19), "L2 data TLB hit in a 1G page").Only(kBeforeZen5),
    Field("L2Miss", Bit(20), "L2 cache miss").Only(kFrom16h),
    Field("SwPf", Bit(21), "The op is a software prefetch").Only(kFrom16h),
    Field("OpMemWidth", Bits(25, 22), "Size of the access: 2^(n - 1) bytes").Values(kAccessWidths)
        .Only(kFrom16h),
    Field("OpDcMissOpenMemReqs", Bits(31, 26), "Misses outstanding at the time").Only(kFrom16h),
    Field("DcMissLat", Bits(47, 32), "Cycles until the data of a load that missed arrived"),
    Field("TlbRefillLat", Bits(63, 48), "Cycles to refill the L1 data TLB").Only(kFrom16h),
});

inline constexpr auto kDcLinAd = AddressRegister(
    {"dc_lin_ad", 64, "MSR 0xc0011038", "Linear address of the data; needs DcLinAddrValid"});

inline constexpr auto kDcPhysAd = AddressRegister(
    {"dc_phys_ad", 64, "MSR 0xc0011039", "Physical address of the data; needs DcPhyAddrValid"});

inline constexpr auto kCtl = DeclareRegister(
    {"ctl", 64, "MSR 0xc001103a", "Routing of the IBS interrupt"}, {
    Field("LvtOffset", Bits(3, 0), "Entry in the APIC's extended vector table"),
    Field("LvtOffsetVal", Bit(8), "LvtOffset is valid"),
});

inline constexpr auto kBrTarget = AddressRegister(
    {"br_target", 64, "MSR 0xc001103b", "Target of the branch, unless zero; needs BrnRet", kFrom12h});

inline constexpr auto kFetchExtdCtl = DeclareRegister(
    {"fetch_extd_ctl", 64, "MSR 0xc001103c", "More results of the fetch", kFromModel60h}, {
    Field("IbsItlbRefillLat", Bits(15, 0), "Cycles to refill the instruction TLB"),
});

inline constexpr auto kOpData4 = DeclareRegister(
    {"op_data4", 64, "MSR 0xc001103d", "More results of the op", GenerationSet::Of(kFam15hModel60h)}, {
    Field("LdResync", Bit(0), "The load caused a pipeline resync"),
});

inline constexpr auto kOpCtl2 = DeclareRegister(
    {"op_ctl2", 64, "MSR 0xc001103e", "Filters of op sampling", kFromZen6}, {
    Field("Dis", Bit(0), "Sampling is off, whatever En says"),
    Field("ExclRip63Eq0", Bit(1), "Drop samples whose address has bit 63 clear: user code"),
    Field("ExclRip63Eq1", Bit(2), "Drop samples whose address has bit 63 set: the kernel"),
    Field("StrmStFilter", Bit(3), "Keep only streaming stores"),
});

inline constexpr auto kFetchCtl2 = DeclareRegister(
    {"fetch_ctl2", 64, "MSR 0xc001103f", "Filters of fetch sampling", kFromZen6}, {
    Field("Dis", Bit(0), "Sampling is off, whatever En says"),
    Field("FetchLatFilter", Bits(4, 1), "Keep only fetches of at least this many cycles").Scaled(128),
    Field("ExclRip63Eq1", Bit(5), "Drop samples whose address has bit 63 set: the kernel"),
    Field("ExclRip63Eq0", Bit(6), "Drop samples whose address has bit 63 clear: user code"),
});

// perf_event_attr.config has the layout of op_ctl or fetch_ctl. The other two words are Linux's own.
inline constexpr auto kOpConfig1 = DeclareRegister(
    {"op_config1", 64, "perf_event_attr.config1", "Filters of an ibs_op event", kFromZen5}, {
    Field("ldlat", Bits(11, 0), "Keep only loads slower than this, from 128 to 2048 cycles"),
    Field("strmst", Bit(12), "Keep only streaming stores").Only(kFromZen6),
});

inline constexpr auto kFetchConfig1 = DeclareRegister(
    {"fetch_config1", 64, "perf_event_attr.config1", "Filters of an ibs_fetch event", kFromZen6}, {
    Field("fetchlat", Bits(10, 0), "Keep only fetches at least this slow, from 128 to 1920 cycles"),
});

inline constexpr auto kConfig2 = DeclareRegister(
    {"config2", 64, "perf_event_attr.config2", "Options of either event"}, {
    Field("swfilt", Bit(0), "The kernel applies exclude_user and exclude_kernel in software"),
});
// clang-format on

}  // namespace internal

using Caps = RegisterValue<internal::kCaps>;
using Ctl = RegisterValue<internal::kCtl>;
using FetchCtl = RegisterValue<internal::kFetchCtl>;
using FetchCtl2 = RegisterValue<internal::kFetchCtl2>;
using FetchExtdCtl = RegisterValue<internal::kFetchExtdCtl>;
using OpCtl = RegisterValue<internal::kOpCtl>;
using OpCtl2 = RegisterValue<internal::kOpCtl2>;
using OpData = RegisterValue<internal::kOpData>;
using OpData2 = RegisterValue<internal::kOpData2>;
using OpData3 = RegisterValue<internal::kOpData3>;
using OpData4 = RegisterValue<internal::kOpData4>;
using OpConfig1 = RegisterValue<internal::kOpConfig1>;
using FetchConfig1 = RegisterValue<internal::kFetchConfig1>;
using Config2 = RegisterValue<internal::kConfig2>;

}  // namespace pmukit::ibs

#endif  // PMUKIT_IBS_REGISTERS_H_
