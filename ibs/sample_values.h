#ifndef PMUKIT_IBS_SAMPLE_VALUES_H_
#define PMUKIT_IBS_SAMPLE_VALUES_H_

#include <cstdint>
#include <optional>

#include "pmukit/ibs/cpu.h"
#include "pmukit/ibs/registers.h"

// The meanings of coded fields, which are the same on every generation though the codes are not.
namespace pmukit::ibs {

// Each value is the size in bytes.
enum class PageSize : uint32_t { k4K = 1 << 12, k16K = 1 << 14, k2M = 1 << 21, k1G = 1 << 30 };

enum class DataSource : uint8_t {
  kLocalL3,         // The L3, or from Zen 4 also another core's cache in the same CCX.
  kLocalNodeCache,  // Before Zen 4: any other cache in the same NUMA node.
  kNearCcxCache,    // From Zen 4: a cache of another CCX in the same NUMA node.
  kRemoteCache,     // A cache in another NUMA node.
  kDram,
  kLongLatencyDimm,
  kIo,               // MMIO, configuration space, PCI or the APIC.
  kExtensionMemory,  // Such as CXL.
  kPeerAgentMemory,  // Coherent memory of another kind of processor.
};

enum class LineState : uint8_t { kModified, kOwned };

namespace internal {

template <typename T>
constexpr std::optional<T> When(bool valid, T value) {
  return valid ? std::optional<T>(value) : std::nullopt;
}

constexpr std::optional<PageSize> PageSizeOf(uint32_t code) {
  constexpr std::optional<PageSize> kSizes[] = {PageSize::k4K, PageSize::k2M, PageSize::k1G, {}};
  return kSizes[code];
}

constexpr uint32_t DataSourceCode(OpData2 data2, Traits traits) {
  return traits.caps.Get<"Zen4">() ? data2.Get<"DataSrc", kZen4>() : data2.Get<"DataSrc", kZen>();
}

// Empty for "no source" and for reserved codes.
constexpr std::optional<DataSource> DataSourceOf(OpData2 data2, Traits traits) {
  const bool zen4 = traits.caps.Get<"Zen4">();
  switch (DataSourceCode(data2, traits)) {
    case 1:
      return When(zen4 || kL3IsSource1.contains(traits.generation), DataSource::kLocalL3);
    case 2:
      return zen4 ? DataSource::kNearCcxCache : DataSource::kLocalNodeCache;
    case 3:
      return DataSource::kDram;
    case 4:
      return When(!zen4, DataSource::kRemoteCache);
    case 5:
      return When(zen4, DataSource::kRemoteCache);
    case 6:
      return When(zen4, DataSource::kLongLatencyDimm);
    case 7:
      return DataSource::kIo;
    case 8:
      return DataSource::kExtensionMemory;
    case 12:
      return DataSource::kPeerAgentMemory;
    default:
      return std::nullopt;
  }
}

// Whether CacheHitSt goes with the data source.
constexpr bool SourceHasLineState(OpData2 data2, Traits traits) {
  const uint32_t code = DataSourceCode(data2, traits);
  return code == 2 || (traits.caps.Get<"Zen4">() && (code == 1 || code == 5));
}

// Erratum 1293: L2Miss, OpDcMissOpenMemReqs and all of OpData2 are wrong for these ops.
constexpr bool HitsErratum1293(OpData3 data3, Traits traits) {
  return traits.generation == kZen3 && (data3.Get<"SwPf">() || data3.Get<"DcMissNoMabAlloc">());
}

}  // namespace internal
}  // namespace pmukit::ibs

#endif  // PMUKIT_IBS_SAMPLE_VALUES_H_
