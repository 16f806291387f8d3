#include <algorithm>
#include <cstdint>
#include <deque>
#include <string>

#include "absl/strings/str_cat.h"
#include "pmukit/common/base/pipeline.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/io/buffered_writer.h"
#include "pmukit/common/parquet/writer.h"
#include "pmukit/ibs/export/export.h"
#include "pmukit/ibs/export/parquet_rows.h"
#include "pmukit/ibs/export/parquet_schema.h"
#include "pmukit/ibs/stream/sample_stream.h"

namespace pmukit::ibs {
namespace {

namespace parquet = pmukit::internal::parquet;
using internal::ParquetRows;
using internal::Placer;

void WarnOfGaps(const std::deque<ParquetRows>& workers, uint64_t rows, Capture& capture) {
  internal::RowGaps gaps;
  for (const ParquetRows& worker : workers) gaps += worker.gaps();
  const auto warn = [&](uint64_t count, std::string_view fault) {
    if (count == 0) return;
    internal::CaptureAccess::Warn(capture, absl::StrCat(count, " of ", rows, " rows ", fault));
  };
  warn(gaps.without_host, "have no host, as the capture names none; give --label host=NAME");
  warn(gaps.without_build_id,
       "have no build_id, as the capture has none for their binary; link with --build-id, and "
       "record with --buildid-mmap");
  warn(gaps.out_of_range,
       "have a time or period of 2^63 or more, which is written as null; the capture may be "
       "damaged");
  if (rows > 0 && std::ranges::any_of(capture.header().events, [](const perfdata::Event& event) {
        return event.name.empty();
      })) {
    internal::CaptureAccess::Warn(capture,
                                  "the capture does not name its events, so `event` has their "
                                  "numbers, which may mean other events in other files");
  }
}

absl::Status Export(Capture& capture, const Selection& selection, const ParquetOptions& options,
                    pmukit::internal::WriteBytes write, uint64_t& rows) {
  PMUKIT_RETURN_IF_ERROR(internal::CheckLabels(options));
  const internal::ParquetSchema schema(options);
  internal::SampleStream stream(selection, {.lines = true,
                                            .stacks = options.call_chain,
                                            .names = true,
                                            .callers = options.call_chain,
                                            .data = options.data,
                                            .stalls = schema.has_waits,
                                            .allocations_if_logged = options.data});
  std::deque<ParquetRows> workers;
  while (workers.size() < stream.workers()) {
    workers.emplace_back(schema, options, stream.names());
  }
  parquet::Writer writer(schema.columns, stream.workers(), write);
  const auto fill = [&](size_t worker, Placer& placer) {
    workers[worker].Fill(placer);
    return absl::OkStatus();
  };
  const auto emit = [&](size_t worker, const Placer&) {
    return writer.Add(workers[worker].batch());
  };
  const auto encode = [&] { writer.Help(); };
  PMUKIT_RETURN_IF_ERROR(stream.Read(capture, {.work = fill, .emit = emit, .aside = encode}));
  stream.WarnIfEmpty(capture);
  rows = writer.rows();
  WarnOfGaps(workers, rows, capture);
  const parquet::KeyValue metadata[] = {
      {"pmukit.ibs.schema_version", std::string(internal::kSchemaVersion)},
      {"pmukit.ibs.lost", absl::StrCat(capture.lost())}};
  return writer.Finish(metadata);
}

}  // namespace

absl::StatusOr<uint64_t> ExportParquet(Capture& capture, const Selection& selection,
                                       const ParquetOptions& options,
                                       absl::FunctionRef<absl::Status(std::string_view)> write) {
  uint64_t rows = 0;
  PMUKIT_RETURN_IF_ERROR(pmukit::internal::CatchOutOfMemory(
      [&] { return Export(capture, selection, options, write, rows); }));
  return rows;
}

}  // namespace pmukit::ibs
