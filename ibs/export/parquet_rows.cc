#include "pmukit/ibs/export/parquet_rows.h"

#include <algorithm>
#include <optional>
#include <span>
#include <string_view>

#include "pmukit/ibs/export/code_identity.h"
#include "pmukit/ibs/export/columns.h"
#include "pmukit/ibs/family.h"

namespace pmukit::ibs::internal {
namespace {

// As in the other formats, an empty text is null.
const char* TextOf(const std::string* text) {
  return text != nullptr && !text->empty() ? text->c_str() : nullptr;
}

struct Row {
  template <FieldName kName>
  void Flag(std::optional<bool> value) {
    row.Flag(value);
  }
  template <FieldName kName>
  void Number(std::optional<uint64_t> value) {
    row.Number(value);
  }
  template <FieldName kName>
  void Address(std::optional<uint64_t> value) {
    row.Number(value);
  }
  // A literal ends in a NUL as it is.
  template <FieldName kName>
  void Word(std::optional<std::string_view> value) {
    row.Text(value ? value->data() : nullptr);
  }
  template <FieldName kName>
  void Text(const char* text) {
    row.Text(text);
  }
  template <FieldName kName>
  void Text(const std::string* text) {
    row.Text(TextOf(text));
  }

  parquet::Batch::Row row;
};

// Each kind of sample gets its own copy of the code, which leaves out the columns that it lacks.
[[gnu::flatten, gnu::noinline]] void SetMeasured(const RawSample& raw, Cpu cpu, Row row) {
  if (raw.pmu == Pmu::kOp) {
    if (std::optional<OpSample> op = OpSample::Decode(raw.payload, cpu)) {
      const Facts facts = FactsOf(raw, cpu);
      if (op->is_load()) return WriteMeasuredColumns(facts, &*op, nullptr, row);
      if (op->is_store()) return WriteMeasuredColumns(facts, &*op, nullptr, row);
      return WriteMeasuredColumns(facts, &*op, nullptr, row);
    }
  } else if (raw.pmu == Pmu::kFetch) {
    if (std::optional<FetchSample> fetch = FetchSample::Decode(raw.payload, cpu)) {
      return WriteMeasuredColumns(FactsOf(raw, cpu), nullptr, &*fetch, row);
    }
  }
  WriteMeasuredColumns(FactsOf(raw, cpu), nullptr, nullptr, row);
}

// For a capture that has no CPU id. Generations before Zen 4 share their caps words.
const char* GenerationByCaps(const RawSample& raw) {
  if (raw.payload.empty()) return nullptr;
  const Caps caps = PayloadReader(raw.payload).caps();
  return caps.Get<"Zen4">() ? ibs::NameOf(GenerationOfCaps(caps)).data() : nullptr;
}

}  // namespace

ParquetRows::ParquetRows(const ParquetSchema& schema, const ParquetOptions& options,
                         NamePool& names)
    : schema_(schema), options_(options), names_(names), batch_(schema.columns) {
  for (const ParquetOptions::Label& label : options.labels) labels_.push_back(Kept(label.value));
}

const char* ParquetRows::Kept(std::string_view text) { return TextOf(names_.Intern(text)); }

void ParquetRows::Fill(const Placer& placer) {
  LearnNames(placer);
  batch_.Reset(placer.samples().size());
  SetSharedColumns(placer.batch());
  SetRows(placer);
  if (options_.call_chain) SetCallChains(placer);
  batch_.Seal();
}

void ParquetRows::LearnNames(const Placer& placer) {
  const TrackedBatch& tracked = placer.batch();
  while (events_.size() < tracked.event_names.size()) {
    events_.push_back(Kept(tracked.event_names[events_.size()]));
  }
  threads_.clear();
  for (const Context& context : tracked.contexts) threads_.push_back(TextOf(context.thread.name));
  for (const KnownPlace* const known : placer.named().subspan(codes_.size())) {
    const auto [binary, is_new] = binaries_.try_emplace(known->place.binary);
    if (is_new) {
      binary->second = {.path = Kept(PathOf(known->place.binary)),
                        .build_id = Kept(BuildIdOf(known->place.binary))};
    }
    codes_.push_back({.symbol = known->function->name->c_str(),
                      .line = TextOf(known->line),
                      .binary = &binary->second,
                      .offset = CodeOffsetOf(known->place).value_or(Code::kNoOffset)});
  }
}

void ParquetRows::SetSharedColumns(const TrackedBatch& tracked) {
  if (std::ranges::count(schema_.labels, schema_.host) == 0) {
    batch_.SetInAllRows(schema_.host, Kept(tracked.host));
    if (tracked.host.empty()) gaps_.without_host += batch_.rows();
  }
  if (const std::optional<Generation> generation = tracked.raw.cpu.generation()) {
    batch_.SetInAllRows(schema_.cpu_generation, ibs::NameOf(*generation).data());
  }
  for (size_t i = 0; i < labels_.size(); ++i) {
    batch_.SetInAllRows(schema_.labels[i], labels_[i]);
  }
}

[[gnu::flatten]] void ParquetRows::SetRows(const Placer& placer) {
  constexpr size_t kAhead = 12;
  const Cpu cpu = placer.batch().raw.cpu;
  const std::span<const PlacedSample> samples = placer.samples();
  for (size_t i = 0; i < samples.size(); ++i) {
    if (i + kAhead < samples.size()) __builtin_prefetch(&codes_[samples[i + kAhead].place]);
    const PlacedSample& placed = samples[i];
    const Code& code = codes_[placed.place];
    RecordColumns record = RecordColumns::Of(placed);
    if ((record.time.value_or(0) | placed.period) > INT64_MAX) [[unlikely]] {
      ++gaps_.out_of_range;
      if (record.time > uint64_t{INT64_MAX}) record.time.reset();
      if (record.period > uint64_t{INT64_MAX}) record.period.reset();
    }

    Row named = {batch_.RowAt(i)};
    parquet::Batch::Row& row = named.row;
    WriteRecordColumns(record, named);
    WriteEventColumns<const char*>(nullptr, events_[placed.event], named);  // The host is shared.
    WriteThreadColumn(threads_[placed.context], named);
    WriteFunctionColumns(code.symbol, code.binary->path, named);
    WriteLineColumn(code.line, named);
    if (HasMeasures(placed)) SetMeasured(*placed.raw, cpu, named);
    row.Skip(schema_.measured_count);
    if (options_.data) {
      DataSite site = *placer.DataOf(placed);
      if (schema_.labels_array) site.array = nullptr;
      if (schema_.labels_allocation) site.allocation = nullptr;
      WriteDataColumns(site, named);
      if (schema_.has_waits) WriteWaitColumns(placer.WaitOf(placed), named);
    }
    if (cpu.generation()) {
      row.Skip();
    } else {
      row.Text(GenerationByCaps(*placed.raw));
    }
    if (code.offset == Code::kNoOffset && code.binary->build_id == nullptr) continue;
    row.Text(code.binary->build_id);
    row.Number(When(code.offset != Code::kNoOffset, code.offset));
    gaps_.without_build_id += code.binary->build_id == nullptr;
  }
}

void ParquetRows::SetCallChains(const Placer& placer) {
  const std::span<const PlacedSample> samples = placer.samples();
  for (size_t i = 0; i < samples.size(); ++i) {
    for (const uint32_t frame : placer.StackOf(samples[i])) {
      batch_.AddToList(schema_.call_chain, i, codes_[frame].symbol);
    }
  }
}

}  // namespace pmukit::ibs::internal
