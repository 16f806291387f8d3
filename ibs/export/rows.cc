#include <algorithm>
#include <array>
#include <memory_resource>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_join.h"
#include "pmukit/common/base/pipeline.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/io/buffered_writer.h"
#include "pmukit/ibs/export/columns.h"
#include "pmukit/ibs/export/export.h"
#include "pmukit/ibs/export/row_writer.h"
#include "pmukit/ibs/stream/sample_stream.h"

namespace pmukit::ibs {
namespace {

using internal::PlacedSample;
using internal::Placer;
using internal::RowWriter;

// All but the texts, as JSON.
constexpr size_t kMostBytesOfNumbers = 2048;

// One worker's rows.
template <bool kJson, bool kWithData>
class alignas(64) Formatter {
 public:
  void Format(const Placer& placer) {
    FormatTexts(placer);
    FormatRows(placer);
  }

  std::string_view text() const { return {buffer_.data(), size_}; }

 private:
  [[gnu::flatten]] void FormatRows(const Placer& placer) {
    size_ = 0;
    const std::span<const PlacedSample> samples = placer.samples();
    for (size_t i = 0; i < samples.size(); ++i) {
      if (i + 16 < samples.size()) {
        __builtin_prefetch(&codes_[samples[i + 16].place]);
        __builtin_prefetch(codes_[samples[i + 8].place].function.data());
        __builtin_prefetch(codes_[samples[i + 8].place].line.data());
      }
      const PlacedSample& sample = samples[i];
      const Code& code = codes_[sample.place];
      const std::string_view texts[] = {events_[sample.event], threads_[sample.context],
                                        code.function, code.line};
      size_t most = size_ + kMostBytesOfNumbers;
      for (const std::string_view text : texts) most += text.size();
      const std::string_view data = kWithData ? DataColumns(*placer.DataOf(sample)) : "";
      most += data.size();
      if (most > buffer_.size()) buffer_.resize(2 * most);
      RowWriter<kJson> row(&buffer_[size_]);
      WriteRecordColumns(internal::RecordColumns::Of(sample), row);
      for (const std::string_view text : texts) row.Verbatim(text);
      if (HasMeasures(sample)) {
        row = WithRest(*sample.raw, placer.batch().raw.cpu, row);
      } else {
        row.Verbatim(empty_rest_);
      }
      row.Verbatim(data);
      if (kWithData) WriteWaitColumns(placer.WaitOf(sample), row);
      row.Verbatim(kJson ? "}\n" : "\n");
      size_ = row.position() - buffer_.data();
    }
  }

  struct Code {
    std::string_view function;  // With its binary.
    std::string_view line;
  };

  using Prepared = internal::PreparedColumns<kJson>;

  // Each name is escaped once.
  std::string_view Cached(const void* name, const void* beside, auto write) {
    std::string_view& columns = cache_[{name, beside}];
    if (columns.empty()) {
      Prepared row;
      write(row);
      char* const kept = static_cast<char*>(cached_texts_.allocate(row.text.size(), 1));
      columns = {kept, row.text.copy(kept, row.text.size())};
    }
    return columns;
  }

  [[gnu::noinline]] std::string_view DataColumns(const internal::DataSite& site) {
    return Cached(&site, nullptr, [&](Prepared& row) { WriteDataColumns(site, row); });
  }

  std::string_view LineColumn(const std::string* line) {
    return Cached(line, nullptr, [&](Prepared& row) { WriteLineColumn(line, row); });
  }

  void FormatTexts(const Placer& placer) {
    const internal::TrackedBatch& batch = placer.batch();
    while (events_.size() < batch.event_names.size()) {
      Prepared row;
      WriteEventColumns(&batch.host, &batch.event_names[events_.size()], row);
      events_.push_back(std::move(row.text));
    }
    threads_.clear();
    for (const internal::Context& context : batch.contexts) {
      const std::string* const name = context.thread.name;
      threads_.push_back(
          Cached(name, nullptr, [&](Prepared& row) { WriteThreadColumn(name, row); }));
    }
    for (const internal::KnownPlace* const known : placer.named().subspan(codes_.size())) {
      const std::string* const name = known->function->name;
      const std::string* const line = known->line;
      const internal::MappedBinary* const mapped = known->place.binary;
      const std::string* const path = mapped != nullptr ? mapped->path : known->function->binary;
      const uint32_t id = internal::IdOf(name);
      if (id >= functions_.size()) functions_.resize(2 * id);
      auto& [last_path, columns] = functions_[id];
      if (std::exchange(last_path, path) != path) {
        columns = Cached(name, path, [&](Prepared& row) { WriteFunctionColumns(name, path, row); });
      }
      codes_.push_back({columns, line == nullptr ? no_line_ : LineColumn(line)});
    }
  }

  // As a copy, the row's position stays in a register.
  [[gnu::flatten, gnu::noinline]] static RowWriter<kJson> WithRest(const internal::RawSample& raw,
                                                                   Cpu cpu, RowWriter<kJson> row) {
    std::optional<OpSample> op =
        raw.pmu == Pmu::kOp ? OpSample::Decode(raw.payload, cpu) : std::nullopt;
    std::optional<FetchSample> fetch =
        raw.pmu == Pmu::kFetch ? FetchSample::Decode(raw.payload, cpu) : std::nullopt;
    WriteMeasuredColumns(FactsOf(raw, cpu), op ? &*op : nullptr, fetch ? &*fetch : nullptr, row);
    return row;
  }

  static std::string EmptyRest() {
    std::array<char, kMostBytesOfNumbers> text;
    RowWriter<kJson> row(text.data());
    internal::WriteMeasuredColumns({}, nullptr, nullptr, row);
    return {text.data(), row.position()};
  }

  std::string buffer_;
  size_t size_ = 0;
  // Columns that are written out.
  std::vector<std::string> events_;
  std::vector<std::string_view> threads_;  // By context.
  std::vector<Code> codes_;                // By place.
  // By the id of a name: its columns with the path that it had last.
  std::vector<std::pair<const std::string*, std::string_view>> functions_;
  const std::string empty_rest_ = EmptyRest();  // Of a sample that measured nothing.
  absl::flat_hash_map<std::pair<const void*, const void*>, std::string_view> cache_;
  std::pmr::monotonic_buffer_resource cached_texts_;
  const std::string_view no_line_ = LineColumn(nullptr);
};

template <bool kJson, bool kWithData>
absl::Status Export(Capture& capture, const Selection& selection,
                    pmukit::internal::WriteBytes write) {
  internal::SampleStream stream(selection, {.lines = true,
                                            .names = true,
                                            .data = kWithData,
                                            .stalls = kWithData,
                                            .allocations_if_logged = kWithData});
  std::vector<Formatter<kJson, kWithData>> formatters(stream.workers());
  const auto format = [&](size_t worker, Placer& placer) {
    formatters[worker].Format(placer);
    return absl::OkStatus();
  };
  const auto emit = [&](size_t worker, const Placer&) { return write(formatters[worker].text()); };
  PMUKIT_RETURN_IF_ERROR(stream.Read(capture, {.work = format, .emit = emit}));
  stream.WarnIfEmpty(capture);
  return absl::OkStatus();
}

template <bool kWithData>
absl::Status ExportAs(RowFormat format, Capture& capture, const Selection& selection,
                      pmukit::internal::WriteBytes write) {
  return pmukit::internal::CatchOutOfMemory([&] {
    if (format == RowFormat::kJsonLines) return Export<true, kWithData>(capture, selection, write);
    const auto add_name = [](std::string* text, const auto& column) { *text += column.name; };
    PMUKIT_RETURN_IF_ERROR(write(
        absl::StrJoin(internal::ColumnList(kWithData, kWithData).columns, ",", add_name) + "\n"));
    return Export<false, kWithData>(capture, selection, write);
  });
}

}  // namespace

absl::Status ExportRows(Capture& capture, const Selection& selection, RowFormat format,
                        absl::FunctionRef<absl::Status(std::string_view)> write) {
  return ExportAs</*kWithData=*/false>(format, capture, selection, write);
}

absl::Status ExportRowsWithData(Capture& capture, const Selection& selection, RowFormat format,
                                absl::FunctionRef<absl::Status(std::string_view)> write) {
  return ExportAs</*kWithData=*/true>(format, capture, selection, write);
}

}  // namespace pmukit::ibs
