#ifndef PMUKIT_IBS_TESTING_PROGRAM_H_
#define PMUKIT_IBS_TESTING_PROGRAM_H_

#include <cstddef>
#include <cstdint>

#include "pmukit/ibs/testing/capture_writer.h"

// An invented program with four threads and known faults:
//   probe_table    mostly waits on remote DRAM, and misses the TLB;
//   scan_column    reads local DRAM;
//   count_hits     has each thread update its own counter, all in one cache line;
//   take_ticket    has all threads update one counter;
//   compare_keys   mispredicts its branch.
// Its code is anonymous, so examples/perf-4100.map names it.
namespace pmukit::ibs::test {

inline constexpr uint64_t kFalselySharedLine = 0x7f41'0000'1000;
inline constexpr uint64_t kTrulySharedLine = 0x7f41'0000'2040;

CaptureWriter RecordProgram(size_t samples);

}  // namespace pmukit::ibs::test

#endif  // PMUKIT_IBS_TESTING_PROGRAM_H_
