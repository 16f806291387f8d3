#ifndef PMUKIT_IBS_PERFDATA_RECORD_H_
#define PMUKIT_IBS_PERFDATA_RECORD_H_

#include <linux/perf_event.h>

#include <cstdint>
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

// Some records and the memory behind them. Reuse one, and reading allocates nothing for each
// record.
struct Batch {
  void clear() {
    records.clear();
    storage.clear();
  }

  std::vector<Record> records;
  std::vector<std::shared_ptr<const void>> storage;
};

}  // namespace pmukit::ibs::perfdata

#endif  // PMUKIT_IBS_PERFDATA_RECORD_H_
