#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string>
#include <string_view>

#include "pmukit/ibs/perfdata/reader.h"
#include "pmukit/ibs/perfdata/sample.h"

namespace pmukit::ibs::perfdata {
namespace {

void Require(bool condition) {
  if (!condition) std::abort();
}

// Returns the number of records.
size_t ReadAll(std::string_view bytes, const ReaderOptions& options) {
  absl::StatusOr<Reader> reader = Reader::Open(Input::FromBytes("in", std::string(bytes)), options);
  absl::StatusOr<bool> more = reader.ok() ? absl::StatusOr<bool>(true) : reader.status();
  size_t count = 0;
  for (Batch batch; more.value_or(false); count += batch.records.size()) {
    more = reader->Read(batch, 50);
    for (const Record& record : batch.records) {
      if (!record.is_sample()) continue;
      const std::string_view last = Sample(record).Bytes(SampleField::kAux);
      Require(last.data() + last.size() <= record.data + record.size());
      Require(Sample(record).raw().size() < record.size());
    }
  }
  Require(more.ok() || more.status().message().starts_with("in: byte offset "));
  return count;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  Require(ReadAll(bytes, {.time_order = false}) == ReadAll(bytes, {.sort_memory = 8000}));
  return 0;
}

}  // namespace pmukit::ibs::perfdata
