#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/table/render.h"
#include "pmukit/common/text/text_writer.h"
#include "pmukit/ibs/analysis/columns.h"
#include "pmukit/ibs/analysis/export.h"
#include "pmukit/ibs/analysis/sample_stream.h"

namespace pmukit::ibs {
namespace {

using internal::Located;
using internal::LocatedBatch;

// All but the texts, as JSON.
constexpr size_t kMostBytesOfNumbers = 2048;

template <bool kJson>
class RowWriter {
 public:
  explicit RowWriter(char* start) : out_(start) {}

  template <FieldName kName>
  void Flag(std::optional<bool> value) {
    // One copy of eight bytes costs less than a branch that cannot be predicted.
    static constexpr char kTexts[3][8] = {"null", "false", "true"};
    static constexpr size_t kSizes[] = {kJson ? 4 : 0, 5, 4};
    const size_t index = value ? 1 + static_cast<size_t>(*value) : 0;
    Start<kName>();
    std::copy_n(kTexts[index], 8, out_.position());
    out_.Skip(kSizes[index]);
  }

  template <FieldName kName, typename T>
  void Number(std::optional<T> value) {
    if (!Start<kName>(value.has_value())) return;
    if (std::cmp_less(*value, 0)) out_.Char('-');
    out_.Decimal(std::cmp_less(*value, 0) ? -static_cast<uint64_t>(*value) : *value);
  }

  template <FieldName kName>
  void Address(std::optional<uint64_t> value) {
    if (!Start<kName>(value.has_value())) return;
    out_.Text(kJson ? "\"0x" : "0x");
    out_.Hex16(*value);
    if (kJson) out_.Char('"');
  }

  // One of our own, which needs no escapes.
  template <FieldName kName>
  void Word(std::optional<std::string_view> value) {
    if (!Start<kName>(value.has_value())) return;
    if (kJson) out_.Char('"');
    out_.Text(*value);
    if (kJson) out_.Char('"');
  }

  // Columns that are already written out.
  void Verbatim(std::string_view text) { out_.Text(text); }
  char* position() const { return out_.position(); }

 private:
  template <FieldName kName>
  bool Start(bool present = true) {
    out_.Char(',');
    if (!kJson) return present;
    out_.Char('"');
    out_.Text(kName.view());
    out_.Text("\":");
    if (!present) out_.Text("null");
    return present;
  }

  pmukit::internal::TextWriter out_;
};

struct HeaderWriter {
  template <FieldName kName>
  void Flag(auto /*value*/) {
    absl::StrAppend(&names, ",", kName.view());
  }
  template <FieldName kName>
  void Number(auto value) {
    Flag<kName>(value);
  }
  template <FieldName kName>
  void Address(auto value) {
    Flag<kName>(value);
  }
  template <FieldName kName>
  void Word(auto value) {
    Flag<kName>(value);
  }

  std::string names = "kind,time,cpu,pid,tid,period,ip,host,event,thread,symbol,binary,line";
};

// One worker's rows.
template <bool kJson>
class Formatter {
 public:
  // `events` has the columns of each event.
  void Format(const LocatedBatch& batch, const std::vector<std::string>& events) {
    size_ = 0;
    for (const Located& sample : batch.samples) {
      const Site& site = *sample.site;
      std::string& thread_text = thread_texts_[sample.thread->name];
      if (thread_text.empty()) thread_text = Column("thread", sample.thread->name);
      std::string& site_text = site_texts_[&site];
      if (site_text.empty()) {
        site_text = Column("symbol", site.function->name) +
                    Column("binary", site.function->binary) + Column("line", site.line);
      }
      const std::string& event_text = events[sample.raw->record->event->index];
      const size_t most =
          size_ + kMostBytesOfNumbers + event_text.size() + thread_text.size() + site_text.size();
      if (most > buffer_.size()) buffer_.resize(2 * most);
      RowWriter<kJson> row(&buffer_[size_]);
      WriteStart(sample, row);
      for (const std::string_view text :
           {std::string_view(event_text), std::string_view(thread_text),
            std::string_view(site_text)}) {
        row.Verbatim(text);
      }
      WriteRest(*sample.raw, batch.raw.cpu, row);
      size_ = row.position() - buffer_.data();
    }
  }

  std::string_view text() const { return {buffer_.data(), size_}; }

  static std::string Column(std::string_view name, const std::string* text) {
    if (text == nullptr || text->empty()) return kJson ? absl::StrCat(",\"", name, "\":null") : ",";
    return kJson ? absl::StrCat(",\"", name, "\":", pmukit::internal::JsonText(*text))
                 : "," + pmukit::internal::CsvText(*text);
  }

 private:
  static void WriteStart(const Located& located, RowWriter<kJson>& row) {
    const perfdata::Sample sample(*located.raw->record);
    row.Verbatim(kJson ? R"({"kind":")" : "");
    row.Verbatim(!located.raw->pmu ? "other" : located.raw->pmu == Pmu::kOp ? "op" : "fetch");
    row.Verbatim(kJson ? "\"" : "");
    row.template Number<"time">(sample.time());
    row.template Number<"cpu">(sample.cpu());
    row.template Number<"pid">(sample.pid());
    row.template Number<"tid">(sample.tid());
    row.template Number<"period">(std::optional(located.period));
    row.template Address<"ip">(sample.ip());
  }

  [[gnu::flatten]] static void WriteRest(const internal::RawSample& raw, Cpu cpu,
                                         RowWriter<kJson>& row) {
    std::optional<OpSample> op =
        raw.pmu == Pmu::kOp ? OpSample::Decode(raw.payload, cpu) : std::nullopt;
    std::optional<FetchSample> fetch =
        raw.pmu == Pmu::kFetch ? FetchSample::Decode(raw.payload, cpu) : std::nullopt;
    WriteMeasuredColumns(FactsOf(raw, cpu), op ? &*op : nullptr, fetch ? &*fetch : nullptr, row);
    row.Verbatim(kJson ? "}\n" : "\n");
  }

  std::string buffer_;
  size_t size_ = 0;
  absl::flat_hash_map<const std::string*, std::string> thread_texts_;
  absl::flat_hash_map<const Site*, std::string> site_texts_;
};

template <bool kJson>
absl::Status Export(Capture& capture, const Selection& selection,
                    absl::FunctionRef<absl::Status(std::string_view)> write) {
  internal::SampleStream stream(selection, true, internal::SampleStream::More::kNothing);
  std::vector<Formatter<kJson>> formatters(stream.workers());
  std::vector<std::vector<std::string>> events(stream.workers());
  // A pipe can add events, so the header is read only between batches.
  const auto name_events = [&](size_t worker) {
    const perfdata::Header& header = capture.header();
    while (events[worker].size() < header.events.size()) {
      const std::string name = internal::NameOf(header.events[events[worker].size()]);
      events[worker].push_back(Formatter<kJson>::Column("host", &header.hostname) +
                               Formatter<kJson>::Column("event", &name));
    }
  };
  return stream.Read(
      capture,
      [&](size_t worker, const LocatedBatch& batch) {
        formatters[worker].Format(batch, events[worker]);
      },
      [&](size_t worker, const LocatedBatch&) { return write(formatters[worker].text()); },
      name_events);
}

}  // namespace

absl::Status ExportRows(Capture& capture, const Selection& selection, RowFormat format,
                        absl::FunctionRef<absl::Status(std::string_view)> write) {
  if (format == RowFormat::kJsonLines) return Export<true>(capture, selection, write);
  HeaderWriter header;
  internal::WriteMeasuredColumns({}, nullptr, nullptr, header);
  PMUKIT_RETURN_IF_ERROR(write(header.names + "\n"));
  return Export<false>(capture, selection, write);
}

}  // namespace pmukit::ibs
