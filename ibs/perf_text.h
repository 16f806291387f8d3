#ifndef PMUKIT_IBS_PERF_TEXT_H_
#define PMUKIT_IBS_PERF_TEXT_H_

#include <cstddef>
#include <cstdint>
#include <span>

#include "pmukit/ibs/cpu.h"
#include "pmukit/ibs/perf_version.h"
#include "pmukit/ibs/recognizer.h"

namespace pmukit::ibs::internal {

// Room for any sample's text, and for what writing it may overwrite beyond.
inline constexpr size_t kMostPerfTextPerSample = 1280;

struct PerfTextStyle {
  PerfVersion version = PerfVersion::kLinux6Dot12;
  Cpu cpu = {};
  uint64_t sample_types = 0;   // Of all events together, which decides what starts a sample's line.
  uint64_t offset_origin = 0;  // The byte from which perf counts offsets.
};

// Writes what `perf report -D` prints of each sample: its IBS lines, if any, and its
// PERF_RECORD_SAMPLE line. Returns the end of the text.
char* WritePerfText(std::span<const RawSample> samples, const PerfTextStyle& style, char* out);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_PERF_TEXT_H_
