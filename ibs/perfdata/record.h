#ifndef PMUKIT_IBS_PERFDATA_RECORD_H_
#define PMUKIT_IBS_PERFDATA_RECORD_H_

#include <linux/perf_event.h>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <string_view>
#include <vector>

#include "pmukit/common/base/endian.h"
#include "pmukit/ibs/perfdata/header.h"

namespace pmukit::ibs::perfdata {

// A view of one record. It is valid while its Batch is unchanged and its Reader lives.
struct Record {
  uint32_t type() const { return pmukit::internal::LoadLittle<uint32_t>(data); }  // PERF_RECORD_*
  uint16_t misc() const { return pmukit::internal::LoadLittle<uint16_t>(data + 4); }
  uint16_t size() const { return pmukit::internal::LoadLittle<uint16_t>(data + 6); }
  bool is_sample() const { return type() == PERF_RECORD_SAMPLE; }

  std::string_view bytes() const { return {data, size()}; }
  std::string_view body() const { return bytes().substr(internal::kRecordHeaderSize); }

  const char* data;
  uint64_t offset;     // In the input. In a compressed capture, that of the compressed record.
  uint64_t time;       // In nanoseconds, or 0 if the record has none.
  const Event* event;  // Never null for a sample.
};

namespace internal {

class RecordStream;
class TimeOrder;

// Holds the bytes of records that came from a stream, so that the stream's buffers can be freed.
class RecordCopies {
 public:
  size_t room() const { return kCapacity - size_; }
  void clear() { size_ = 0; }

  // Points `record` at a copy of its bytes, for which there must be room.
  void Adopt(Record& record) {
    if (!bytes_) bytes_ = std::make_unique_for_overwrite<char[]>(kCapacity);
    record.data = static_cast<char*>(std::memcpy(&bytes_[size_], record.data, record.size()));
    size_ += record.size();
  }

 private:
  static constexpr size_t kCapacity = 512 << 10;

  std::unique_ptr<char[]> bytes_;
  size_t size_ = 0;
};

}  // namespace internal

// Some records. Reuse one, and reading allocates nothing for each record.
class Batch {
 public:
  std::vector<Record> records;

 private:
  friend class internal::RecordStream;
  friend class internal::TimeOrder;

  internal::RecordCopies copies_;
};

}  // namespace pmukit::ibs::perfdata

#endif  // PMUKIT_IBS_PERFDATA_RECORD_H_
