#ifndef PMUKIT_IBS_PERFDATA_TEST_READING_H_
#define PMUKIT_IBS_PERFDATA_TEST_READING_H_

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_join.h"
#include "pmukit/common/base/test_status.h"
#include "pmukit/ibs/perfdata/reader.h"
#include "pmukit/ibs/perfdata/sample.h"
#include "pmukit/ibs/perfdata/test_writer.h"

// For the reader's tests, whose samples are just an IP, which labels them, and a time.
namespace pmukit::ibs::perfdata::test {

inline Writer OneEvent() {
  Writer writer;
  writer.AddEvent("cycles", PERF_TYPE_HARDWARE, PERF_SAMPLE_IP | PERF_SAMPLE_TIME, {7});
  return writer;
}

inline std::string SampleBytes(uint64_t ip, uint64_t time) {
  return RecordBytes(PERF_RECORD_SAMPLE, Words({ip, time}));
}

struct Reading {
  std::vector<uint64_t> ips;
  std::string error;     // Or "OK".
  std::string warnings;  // One on each line.
  Header header;
};

inline Reading ReadAll(absl::StatusOr<Reader> reader) {
  Reading reading;
  reading.error = ErrorOf(reader);
  if (!reader.ok()) return reading;
  Batch batch;
  absl::StatusOr<bool> more;
  while ((more = reader->Read(batch, 100)).value_or(false)) {
    for (const Record& record : batch.records) {
      if (record.is_sample()) reading.ips.push_back(Sample(record).ip().value_or(0));
    }
  }
  reading.error = ErrorOf(more);
  reading.warnings = absl::StrJoin(reader->warnings(), "\n");
  reading.header = reader->header();
  return reading;
}

inline Reading ReadAll(Input input, const ReaderOptions& options = {}) {
  return ReadAll(Reader::Open(std::move(input), options));
}

inline Reading ReadAll(std::string bytes, const ReaderOptions& options = {}) {
  return ReadAll(Input::FromBytes("in", std::move(bytes)), options);
}

}  // namespace pmukit::ibs::perfdata::test

#endif  // PMUKIT_IBS_PERFDATA_TEST_READING_H_
