#ifndef PMUKIT_IBS_PERFDATA_FORMAT_H_
#define PMUKIT_IBS_PERFDATA_FORMAT_H_

#include <cstddef>
#include <cstdint>
#include <string_view>

// Constants of the perf.data format that the kernel's headers do not have.
namespace pmukit::ibs::perfdata::internal {

inline constexpr std::string_view kMagic = "PERFILE2";
inline constexpr size_t kPipeHeaderSize = 16;
inline constexpr size_t kFileHeaderSize = 104;

// Record types. The kernel's end below 64; perf adds its own from there.
inline constexpr uint32_t kLastKnownKernelRecord = 22;
inline constexpr uint32_t kAttrRecord = 64;
inline constexpr uint32_t kTracingDataRecord = 66;
inline constexpr uint32_t kFinishedRoundRecord = 68;
inline constexpr uint32_t kAuxTraceRecord = 71;
inline constexpr uint32_t kEventUpdateRecord = 78;
inline constexpr uint32_t kFeatureRecord = 80;
inline constexpr uint32_t kCompressedRecord = 81;
inline constexpr uint32_t kCompressed2Record = 83;
inline constexpr uint32_t kLastKnownPerfRecord = 86;

// PERF_FORMAT_LOST, which kernel headers have only from 6.0.
inline constexpr uint64_t kFormatLost = 1 << 4;

// Numbers of header features.
inline constexpr uint64_t kBuildIdFeature = 2;
inline constexpr uint64_t kHostnameFeature = 3;
inline constexpr uint64_t kKernelReleaseFeature = 4;
inline constexpr uint64_t kPerfVersionFeature = 5;
inline constexpr uint64_t kArchitectureFeature = 6;
inline constexpr uint64_t kCpuDescriptionFeature = 8;
inline constexpr uint64_t kCpuIdFeature = 9;
inline constexpr uint64_t kEventDescriptionFeature = 12;
inline constexpr uint64_t kNumaTopologyFeature = 14;
inline constexpr uint64_t kPmuMappingsFeature = 16;
inline constexpr uint64_t kCacheFeature = 20;
inline constexpr uint64_t kDirectoryFeature = 24;
inline constexpr uint64_t kCompressedFeature = 27;
inline constexpr uint64_t kPmuCapsFeature = 31;

}  // namespace pmukit::ibs::perfdata::internal

#endif  // PMUKIT_IBS_PERFDATA_FORMAT_H_
