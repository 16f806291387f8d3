#ifndef PMUKIT_IBS_PERFDATA_SAMPLE_RUNS_H_
#define PMUKIT_IBS_PERFDATA_SAMPLE_RUNS_H_

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "pmukit/ibs/perfdata/record.h"
#include "pmukit/ibs/perfdata/record_walker.h"

namespace pmukit::ibs::perfdata::internal {

// A sample's pid and tid as one number. Either is -1 if it has none.
inline uint64_t ThreadOf(const Record& sample) {
  const SampleLayout& layout = sample.event->layout;
  return layout.Has(SampleField::kTid) ? pmukit::internal::LoadLittle<uint64_t>(
                                             sample.data + layout.FixedStart(SampleField::kTid))
                                       : UINT64_MAX;
}

// Sound samples that follow each other in a file, and in time, as most of one CPU's do. None has a
// deferred call chain.
struct SampleRun {
  void AppendTo(std::vector<Record>& records) const;

  Record first;
  Record last;
  size_t count = 0;
  uint64_t end = 0;                    // Its offset.
  std::vector<uint64_t> threads = {};  // Sorted.
  std::vector<Record> kinds = {};      // One for each event and first word of raw data.
  std::vector<uint8_t> kind_of = {};   // By sample, up to the last that is not of the first kind.
};

// Takes the walk over a file's samples off the one thread that orders them. Many threads each guess
// where a record starts in their own piece of the file, and list the runs from there. A run counts
// only once the true walk arrives at its start, so a wrong guess does no harm. Its first and last
// sample then stand for all of it. It is for one thread at a time.
class SampleRuns {
 public:
  // `file` ends with the data section. The runs that are held take about `memory_limit` at most.
  SampleRuns(std::string_view file, const RecordWalker& walker, size_t jobs, size_t memory_limit)
      : file_(file), walker_(walker), jobs_(jobs), memory_limit_(memory_limit) {}

  // These two are for the walk, whose offsets never fall. The first gives the offset of the next
  // run, or one up to which there is none. The second then holds the run that starts there.
  absl::StatusOr<uint64_t> NextFrom(uint64_t offset);
  const SampleRun& HoldNext();

  // The held run that `sample` lies in, or null.
  const SampleRun* Find(const Record& sample) const;
  SampleRun Release(const SampleRun& run);
  // Where the first held run starts, or UINT64_MAX.
  uint64_t OldestHeld() const { return held_.empty() ? UINT64_MAX : held_.begin()->first; }

 private:
  std::vector<SampleRun> FindIn(uint64_t begin, uint64_t end) const;

  const std::string_view file_;
  const RecordWalker& walker_;
  const size_t jobs_;
  const size_t memory_limit_;

  uint64_t searched_to_ = 0;
  std::deque<SampleRun> found_;
  std::map<uint64_t, SampleRun> held_;  // By offset.
  size_t held_bytes_ = 0;
};

}  // namespace pmukit::ibs::perfdata::internal

#endif  // PMUKIT_IBS_PERFDATA_SAMPLE_RUNS_H_
