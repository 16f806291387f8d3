#ifndef PMUKIT_IBS_PERFDATA_RECORD_SOURCE_H_
#define PMUKIT_IBS_PERFDATA_RECORD_SOURCE_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "pmukit/common/base/endian.h"
#include "pmukit/common/io/raw_input.h"
#include "pmukit/ibs/perfdata/block_buffer.h"
#include "pmukit/ibs/perfdata/diagnostics.h"
#include "pmukit/ibs/perfdata/file_header.h"
#include "pmukit/ibs/perfdata/format.h"
#include "pmukit/ibs/perfdata/sample_layout.h"

struct ZSTD_DCtx_s;

namespace pmukit::ibs::perfdata::internal {

// The size of the record that starts `bytes`, or 0 unless all of it is there.
inline size_t WholeRecordSize(std::string_view bytes) {
  if (bytes.size() < kRecordHeaderSize) return 0;
  const size_t size = pmukit::internal::LoadLittle<uint16_t>(&bytes[6]);
  return size >= kRecordHeaderSize && size <= bytes.size() ? size : 0;
}

// Whether records of this type wrap other bytes, which only a RecordSource can step over.
inline bool IsEnvelope(uint32_t type) {
  return type == kCompressedRecord || type == kCompressed2Record || type == kTracingDataRecord ||
         type == kAuxTraceRecord;
}

// Turns the data section into runs of plain records: it reads the stream, decompresses, and skips
// the payloads that follow some records.
class RecordSource {
 public:
  RecordSource(pmukit::internal::RawInput& input, const DataSection& section,
               Diagnostics& diagnostics);

  // Goes on with another file of a directory, which has only records.
  void Restart(std::string_view file, uint64_t first_offset);

  // Bytes that start with a whole record that is no envelope, or none at the end.
  absl::StatusOr<std::string_view> Peek();
  void Consume(size_t count);

  // Whether a live stream has no record to give just now.
  bool PeekWouldWait() const;

  // These describe the bytes of the last Peek.
  const std::shared_ptr<const void>& storage() const { return current().storage(); }
  bool in_allocated_block() const { return inflating_ || !input_.contents(); }
  uint64_t OffsetOf(size_t index) const {
    return inflating_ ? compressed_offset_ : offset_ + index;
  }

  uint64_t bytes_read() const { return offset_; }
  size_t bytes_at_hand() const { return ended_ ? 0 : current().unread().size(); }

  // These tell of what has been read so far.
  bool is_cut() const { return is_cut_; }
  bool has_aux_trace() const { return has_aux_trace_; }

 private:
  const BlockBuffer& current() const { return inflating_ ? inflated_ : outer_; }

  absl::Status OpenEnvelope(std::string_view record);
  void StartInflating(uint64_t offset);
  absl::Status Inflate();
  absl::StatusOr<bool> Refill();
  absl::Status SkipPayload(uint64_t size, uint64_t record_offset);
  absl::Status EndAtBrokenRecord(uint64_t offset, std::string_view cause);
  absl::Status EndOfInput();
  absl::Status CutOff(uint64_t record_offset);

  pmukit::internal::RawInput& input_;
  DataSection::Ending ending_;
  Diagnostics& diagnostics_;
  bool ended_ = false;
  bool is_cut_ = false;
  bool has_aux_trace_ = false;

  BlockBuffer outer_;
  uint64_t offset_;  // Of the first unread byte of `outer_`.

  // All compressed records are pieces of one zstd stream, and a record may span pieces.
  std::shared_ptr<ZSTD_DCtx_s> zstd_;
  BlockBuffer inflated_;
  std::string_view compressed_;  // In `outer_`, which is not refilled while inflating.
  uint64_t compressed_offset_ = 0;
  bool inflating_ = false;
  bool piece_is_drained_ = true;
};

}  // namespace pmukit::ibs::perfdata::internal

#endif  // PMUKIT_IBS_PERFDATA_RECORD_SOURCE_H_
