#ifndef PMUKIT_IBS_PERFDATA_SAMPLE_RUNS_H_
#define PMUKIT_IBS_PERFDATA_SAMPLE_RUNS_H_

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <mutex>
#include <string_view>
#include <vector>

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
// sample then stand for all of it. But for SearchAhead, it is for one thread at a time.
class SampleRuns {
 public:
  // The first record of `file` is at `start`. The runs that are held take about `memory_limit` at
  // most.
  SampleRuns(std::string_view file, uint64_t start, const RecordWalker& walker, size_t jobs,
             size_t memory_limit);

  // Searches one of the pieces that the walk will come to soon, or returns false if all of those
  // have been begun. Any thread may call it at any time.
  bool SearchAhead();

  // These three are for the walk, whose offsets never fall. The first gives the offset of the next
  // run, or one up to which there is none. If a run starts there, the last holds it.
  uint64_t NextFrom(uint64_t offset);
  const SampleRun& next() const { return found_.front(); }
  const SampleRun& HoldNext();

  // The held run that `sample` lies in, or null.
  const SampleRun* Find(const Record& sample) const;
  SampleRun Release(const SampleRun& run);
  // Where the first held run starts, or UINT64_MAX.
  uint64_t OldestHeld() const { return held_.empty() ? UINT64_MAX : held_.begin()->first; }

 private:
  struct Piece {
    std::vector<SampleRun> runs;
    bool is_done = false;
  };

  std::vector<SampleRun> FindIn(uint64_t piece) const;
  std::vector<SampleRun> TakePiece(uint64_t piece);

  const std::string_view file_;
  const uint64_t start_;
  const RecordWalker& walker_;
  const size_t pieces_ahead_;
  const size_t memory_limit_;

  std::mutex mutex_;  // For these three.
  uint64_t needed_piece_;
  uint64_t next_piece_;  // The first that nobody has begun.
  std::map<uint64_t, Piece> searched_;

  uint64_t searched_to_ = 0;
  std::deque<SampleRun> found_;
  std::map<uint64_t, SampleRun> held_;  // By offset.
  size_t held_bytes_ = 0;
};

}  // namespace pmukit::ibs::perfdata::internal

#endif  // PMUKIT_IBS_PERFDATA_SAMPLE_RUNS_H_
