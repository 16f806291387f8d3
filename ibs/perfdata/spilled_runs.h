#ifndef PMUKIT_IBS_PERFDATA_SPILLED_RUNS_H_
#define PMUKIT_IBS_PERFDATA_SPILLED_RUNS_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "pmukit/ibs/perfdata/file_window.h"
#include "pmukit/ibs/perfdata/record.h"

namespace pmukit::ibs::perfdata::internal {

// A queue by time, for records that memory has no room for. It keeps sorted runs of them in a
// scratch file, and merges those. Equal times keep the order in which they were added.
class SpilledRuns {
 public:
  // A record's bytes are written too, unless `window` can have them from the input.
  explicit SpilledRuns(const FileWindow& window);
  ~SpilledRuns();

  // Adds `count` records, at least one, that are sorted by time.
  absl::Status Add(size_t count, absl::FunctionRef<const Record&(size_t)> record_at);

  bool empty() const { return heap_.empty(); }
  bool HasUpTo(uint64_t time) const { return !empty() && heap_.front().record.time <= time; }

  // The earliest record. Its bytes live until the queue changes.
  const Record& front() const { return heap_.front().record; }
  absl::Status Pop() { return PopFrom(heap_); }

 private:
  struct File;
  class Run;
  struct Head {
    Record record;
    uint64_t sequence;
    int merges;  // How often its records have been merged into a longer run.
    std::unique_ptr<Run> run;
  };

  static bool IsLater(const Head& one, const Head& other);
  static absl::Status PopFrom(std::vector<Head>& heap);
  absl::Status Push(std::unique_ptr<Run> run, int merges);
  absl::Status MergeAll(int merges);

  const FileWindow& window_;
  std::weak_ptr<File> file_;  // It goes with its last run.
  std::vector<Head> heap_;
  uint64_t next_sequence_ = 0;
};

}  // namespace pmukit::ibs::perfdata::internal

#endif  // PMUKIT_IBS_PERFDATA_SPILLED_RUNS_H_
