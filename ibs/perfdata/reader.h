#ifndef PMUKIT_IBS_PERFDATA_READER_H_
#define PMUKIT_IBS_PERFDATA_READER_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "pmukit/common/io/input.h"
#include "pmukit/ibs/perfdata/diagnostics.h"
#include "pmukit/ibs/perfdata/gaps.h"
#include "pmukit/ibs/perfdata/header.h"
#include "pmukit/ibs/perfdata/record.h"

namespace pmukit::ibs::perfdata {

namespace internal {
class SampleRuns;
struct SampleRun;
}  // namespace internal

struct ReaderOptions {
  // perf's order, which is by time. File order is faster.
  bool time_order = true;
  // Without it, samples may keep their file order among themselves, which is faster. They still
  // come before or after the other records, such as mappings, as their times say.
  bool sort_samples = true;
  // The bytes that sorting may hold. Beyond that, it uses nameless files in $TMPDIR.
  size_t sort_memory = size_t{80} << 20;
  // Called after each batch with the bytes read, and the total unless the input is a stream.
  std::function<void(uint64_t done, std::optional<uint64_t> total)> progress = {};
};

// Reads the records of a perf.data file or pipe, of any PMU:
//
//   Batch batch;
//   absl::StatusOr<bool> more;
//   while ((more = reader.Read(batch)).value_or(false)) {
//     for (const Record& record : batch.records) ...
//   }
//   return more.status();
//
// Records that only serve the container (attributes, features, rounds, compression, trace payloads)
// are not delivered. A Reader is for one thread at a time, but a Batch may be used on any other.
class Reader {
 public:
  // "-" is standard input. Only this one also takes a directory capture, or the file "data" in it.
  static absl::StatusOr<Reader> Open(std::string_view path, ReaderOptions options = {});
  static absl::StatusOr<Reader> Open(Input input, ReaderOptions options = {});

  Reader(Reader&&) noexcept;
  Reader& operator=(Reader&&) noexcept;
  ~Reader();

  const std::string& name() const;
  // The paths of all files of a directory capture. Any other has none.
  std::vector<std::string> parts() const;

  // It lives as long as the reader. In pipe mode, Read can add to it.
  const Header& header() const;

  // Waits for a live stream only while it has nothing to give.
  // Refills `batch` with up to `limit` records, or returns false at the end. An error is returned
  // only after all the records that precede the damage.
  absl::StatusOr<bool> Read(Batch& batch, size_t limit = 1024);

  // How many records the kernel had to drop, of those read so far.
  uint64_t lost() const { return gaps().lost; }
  // That, and all else that is missing so far.
  Gaps gaps() const;

  // What was wrong so far with the input, though it could be read.
  std::vector<std::string> warnings() const;

  // Another reader of the same capture, from its start. Call it before Read. A stream is first
  // copied to its end, into a nameless file in $TMPDIR.
  absl::StatusOr<Reader> Again(ReaderOptions options = {});

  // For pmukit's own use, before Read. Unless the result is null, Read then gives only the first
  // and last sample of each run, in time order. That takes files that are not compressed, and
  // samples that need no sorting.
  internal::SampleRuns* CondenseRuns(size_t jobs);
  // In a directory, the offsets of records then count through all these files.
  internal::FileStarts file_starts() const;
  // Says that the samples of such a run are about to be read.
  void Revisit(const internal::SampleRun& run);

 private:
  Reader(Input input, ReaderOptions options);

  std::unique_ptr<internal::RecordStream> stream_;
};

}  // namespace pmukit::ibs::perfdata

#endif  // PMUKIT_IBS_PERFDATA_READER_H_
