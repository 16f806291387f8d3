#include <algorithm>
#include <array>
#include <memory_resource>
#include <optional>
#include <string>
#include <tuple>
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
        __builtin_prefetch(samples[i + 16].raw->record->data + 32);
        __builtin_prefetch(codes_[samples[i + 8].place].data());
      }
      const PlacedSample& sample = samples[i];
      const auto record = internal::RecordColumns::Of(sample);
      Task& task = tasks_[sample.context];
      if (task.event != sample.event || task.cpu != record.cpu) [[unlikely]] {
        Prepare(task, sample, record, placer.batch());
      }
      const std::string_view code = codes_[sample.place];
      const std::string_view data = kWithData ? DataColumns(*placer.DataOf(sample)) : "";
      const size_t most =
          size_ + kMostBytesOfNumbers + task.names.size() + code.size() + data.size();
      if (most > buffer_.size()) buffer_.resize(2 * most);
      RowWriter<kJson> row(&buffer_[size_]);
      WriteRecordColumns(record, row, [&] { row.Verbatim(task.numbers, task.numbers_size); });
      row.Verbatim(task.names);
      row.Verbatim(code);
      if (HasMeasures(sample)) {
        row = WithRest(*sample.raw, placer.batch().raw.cpu, row);
      } else {
        row.Verbatim(empty_rest_);
      }
      if (kWithData) row.Verbatim(data);
      if (kWithData) WriteWaitColumns(placer.WaitOf(sample), row);
      row.Verbatim(kJson ? "}\n" : "\n");
      size_ = row.position() - buffer_.data();
    }
  }

  // The columns that a context's samples have in common, while their event and CPU stay the same.
  struct Task {
    std::optional<uint32_t> event = {};
    std::optional<uint32_t> cpu = {};
    std::array<char, kJson ? 96 : 64> numbers = {};
    size_t numbers_size = 0;
    std::string_view names = {};
  };

  using Prepared = internal::PreparedColumns<kJson>;

  // A function's name, binary and line; a thread's name and an event; or a data site. Only a
  // function has the second, so no two kinds can be equal.
  using Names = std::tuple<const void*, const void*, const void*, uint32_t>;

  // Each is escaped once.
  std::string_view Cached(const Names& names, auto write) {
    std::string_view& columns = cache_[names];
    if (columns.empty()) {
      Prepared row;
      write(row);
      char* const kept = static_cast<char*>(cached_texts_.allocate(row.text.size(), 1));
      columns = {kept, row.text.copy(kept, row.text.size())};
    }
    return columns;
  }

  [[gnu::noinline]] std::string_view DataColumns(const internal::DataSite& site) {
    return Cached({&site, nullptr, nullptr, 0},
                  [&](Prepared& row) { WriteDataColumns(site, row); });
  }

  [[gnu::noinline]] void Prepare(Task& task, const PlacedSample& sample,
                                 const internal::RecordColumns& record,
                                 const internal::TrackedBatch& batch) {
    RowWriter<kJson> numbers(task.numbers.data());
    WriteTaskColumns(record, numbers);
    task.numbers_size = numbers.position() - task.numbers.data();
    task.cpu = record.cpu;
    if (std::exchange(task.event, sample.event) == sample.event) return;
    const std::string* const thread = batch.contexts[sample.context].thread.name;
    task.names = Cached({thread, nullptr, nullptr, sample.event}, [&](Prepared& row) {
      WriteEventColumns(&batch.host, &batch.event_names[sample.event], row);
      WriteThreadColumn(thread, row);
    });
  }

  void FormatTexts(const Placer& placer) {
    tasks_.assign(placer.batch().contexts.size(), {});
    for (const internal::KnownPlace* const known : placer.named().subspan(codes_.size())) {
      const std::string* const name = known->function->name;
      const std::string* const line = known->line;
      const internal::MappedBinary* const mapped = known->place.binary;
      const std::string* const path = mapped != nullptr ? mapped->path : known->function->binary;
      codes_.push_back(Cached({name, path, line, 0}, [&](Prepared& row) {
        WriteFunctionColumns(name, path, row);
        WriteLineColumn(line, row);
      }));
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
  std::vector<Task> tasks_;                     // By context.
  std::vector<std::string_view> codes_;         // By place.
  const std::string empty_rest_ = EmptyRest();  // Of a sample that measured nothing.
  absl::flat_hash_map<Names, std::string_view> cache_;
  std::pmr::monotonic_buffer_resource cached_texts_;
};

template <bool kJson, bool kWithData>
absl::Status Export(Capture& capture, const Selection& selection,
                    pmukit::internal::WriteBytes write) {
  internal::SampleStream stream(selection, {.lines = true,
                                            .names = true,
                                            .data = kWithData,
                                            .stalls = kWithData,
                                            .allocations_if_logged = kWithData,
                                            .names_alone = true});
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
