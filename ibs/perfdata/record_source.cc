#include "pmukit/ibs/perfdata/record_source.h"

#include <span>

#include "absl/strings/str_cat.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/ibs/perfdata/cursor.h"
#include "zstd.h"
#include "zstd_errors.h"

namespace pmukit::ibs::perfdata::internal {
namespace {

using pmukit::internal::LoadLittle;
using pmukit::internal::RawInput;
using Ending = DataSection::Ending;

bool StartsWithImpossibleSize(std::string_view bytes) {
  return bytes.size() >= kRecordHeaderSize && LoadLittle<uint16_t>(&bytes[6]) < kRecordHeaderSize;
}

absl::Status OutOfMemory(const RawInput& input) {
  return absl::ResourceExhaustedError(input.name() + ": cannot decompress: out of memory");
}

}  // namespace

RecordSource::RecordSource(RawInput& input, const DataSection& section, Diagnostics& diagnostics)
    : input_(input), ending_(section.ending), diagnostics_(diagnostics), offset_(section.start) {
  is_cut_ = ending_ == Ending::kCut || ending_ == Ending::kKilled;
  if (const auto contents = input.contents()) {
    outer_ = BlockBuffer(contents->substr(section.start, section.size), input.owner());
  }
}

void RecordSource::Restart(std::string_view file, uint64_t first_offset) {
  ending_ = Ending::kOpen;
  outer_ = BlockBuffer(file, input_.owner());
  offset_ = first_offset;
  if (zstd_) ZSTD_DCtx_reset(zstd_.get(), ZSTD_reset_session_only);
  inflated_.Consume(inflated_.unread().size());
  compressed_ = {};
  ended_ = inflating_ = false;
  piece_is_drained_ = true;
}

absl::StatusOr<std::string_view> RecordSource::Peek() {
  while (!ended_) {
    const std::string_view bytes = current().unread();
    if (const size_t size = WholeRecordSize(bytes); size != 0) {
      if (!IsEnvelope(LoadLittle<uint32_t>(bytes.data()))) return bytes;
      PMUKIT_RETURN_IF_ERROR(OpenEnvelope(bytes.substr(0, size)));
    } else if (StartsWithImpossibleSize(bytes)) {
      PMUKIT_RETURN_IF_ERROR(EndAtBrokenRecord(
          OffsetOf(0), "a record is shorter than its own header, so the rest cannot be read"));
    } else if (inflating_) {
      PMUKIT_RETURN_IF_ERROR(Inflate());
    } else {
      PMUKIT_ASSIGN_OR_RETURN(const bool more, Refill());
      if (more) continue;
      PMUKIT_RETURN_IF_ERROR(EndOfInput());
    }
  }
  return std::string_view();
}

bool RecordSource::PeekWouldWait() const {
  return !ended_ && !input_.contents() && piece_is_drained_ &&
         WholeRecordSize(inflated_.unread()) == 0 && WholeRecordSize(outer_.unread()) == 0 &&
         input_.ReadWouldWait();
}

void RecordSource::Consume(size_t count) {
  if (inflating_) return inflated_.Consume(count);
  outer_.Consume(count);
  offset_ += count;
}

absl::Status RecordSource::OpenEnvelope(std::string_view record) {
  const uint64_t offset = OffsetOf(0);
  if (inflating_) {
    return diagnostics_.Error(offset, "compressed data holds a record that perf never compresses");
  }
  const auto type = LoadLittle<uint32_t>(record.data());
  Cursor body(record.substr(kRecordHeaderSize));
  uint64_t payload_size = 0;
  if (type == kTracingDataRecord) payload_size = (uint64_t{body.U32()} + 7) / 8 * 8;
  if (type == kAuxTraceRecord) payload_size = body.U64();
  has_aux_trace_ |= type == kAuxTraceRecord;
  if (type == kCompressedRecord) compressed_ = body.rest();
  if (type == kCompressed2Record) compressed_ = body.Take(body.U64());
  if (!body.ok()) return diagnostics_.Error(offset, "a record is too short for its contents");

  Consume(record.size());
  if (compressed_.empty()) return SkipPayload(payload_size, offset);
  StartInflating(offset);
  return absl::OkStatus();
}

void RecordSource::StartInflating(uint64_t offset) {
  compressed_offset_ = offset;
  inflating_ = true;
  piece_is_drained_ = false;
}

absl::Status RecordSource::Inflate() {
  if (piece_is_drained_) {
    inflating_ = false;
    return absl::OkStatus();
  }
  if (!zstd_) zstd_.reset(ZSTD_createDCtx(), ZSTD_freeDCtx);
  if (!zstd_) return OutOfMemory(input_);
  const std::span<char> space = inflated_.Space();
  ZSTD_inBuffer in = {compressed_.data(), compressed_.size(), 0};
  ZSTD_outBuffer out = {space.data(), space.size(), 0};
  const size_t result = ZSTD_decompressStream(zstd_.get(), &out, &in);
  if (ZSTD_isError(result) != 0) {
    if (ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation) return OutOfMemory(input_);
    return diagnostics_.Error(compressed_offset_, absl::StrCat("compressed data is damaged: ",
                                                               ZSTD_getErrorName(result)));
  }
  compressed_.remove_prefix(in.pos);
  inflated_.Commit(out.pos);
  piece_is_drained_ = compressed_.empty() && out.pos < out.size;
  return absl::OkStatus();
}

absl::StatusOr<bool> RecordSource::Refill() {
  if (input_.contents()) return false;
  PMUKIT_ASSIGN_OR_RETURN(const size_t count, input_.Read(outer_.Space()));
  outer_.Commit(count);
  return count > 0;
}

absl::Status RecordSource::SkipPayload(uint64_t size, uint64_t record_offset) {
  while (size > outer_.unread().size()) {
    size -= outer_.unread().size();
    Consume(outer_.unread().size());
    PMUKIT_ASSIGN_OR_RETURN(const bool more, Refill());
    if (more) continue;
    ended_ = true;
    return CutOff(record_offset);
  }
  Consume(size);
  return absl::OkStatus();
}

absl::Status RecordSource::EndAtBrokenRecord(uint64_t offset, std::string_view cause) {
  ended_ = true;
  // After a crash, a file can end in zeros or other leftovers.
  if (ending_ != Ending::kKilled) return diagnostics_.Error(offset, cause);
  diagnostics_.Warn(offset, cause);
  return absl::OkStatus();
}

absl::Status RecordSource::EndOfInput() {
  if (outer_.unread().empty()) {
    ended_ = true;
    return inflated_.unread().empty() ? absl::OkStatus() : CutOff(compressed_offset_);
  }
  const uint64_t offset = offset_;
  PMUKIT_RETURN_IF_ERROR(CutOff(offset));
  // What is left of a compressed record may still hold whole zstd blocks.
  Cursor cut(outer_.unread());
  const uint32_t type = cut.U32();
  cut.Take(type == kCompressed2Record ? 12 : 4);
  ended_ = !cut.ok() || (type != kCompressedRecord && type != kCompressed2Record);
  if (ended_) return absl::OkStatus();
  compressed_ = cut.rest();
  Consume(outer_.unread().size());
  StartInflating(offset);
  return absl::OkStatus();
}

absl::Status RecordSource::CutOff(uint64_t record_offset) {
  if (ending_ == Ending::kStated) {
    return diagnostics_.Error(record_offset, "a record runs past the end of the data section");
  }
  is_cut_ = true;
  diagnostics_.Warn(record_offset, "the last record is cut off; what is incomplete is left out");
  return absl::OkStatus();
}

}  // namespace pmukit::ibs::perfdata::internal
