#ifndef PMUKIT_IBS_EXPORT_COLUMNS_H_
#define PMUKIT_IBS_EXPORT_COLUMNS_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "pmukit/common/parquet/schema.h"
#include "pmukit/common/registers/register_value.h"
#include "pmukit/ibs/fetch_sample.h"
#include "pmukit/ibs/op_sample.h"
#include "pmukit/ibs/perfdata/sample.h"
#include "pmukit/ibs/profile/data_site.h"
#include "pmukit/ibs/profile/facts.h"
#include "pmukit/ibs/stream/placed_sample.h"
#include "pmukit/ibs/stream/wait_finder.h"

// The columns of every format of rows, each declared once. A function here gives some columns, in
// order, to a `row` that has Flag, Number, Address, Word and Text. The row may write the values or
// only list the names. A Word is a literal of our own, and a Text a name from the input, or null.
namespace pmukit::ibs::internal {

constexpr std::string_view NameOf(DataSource source) {
  constexpr std::string_view kNames[] = {"local_l3",
                                         "local_node_cache",
                                         "near_ccx_cache",
                                         "remote_cache",
                                         "dram",
                                         "long_latency_dimm",
                                         "io",
                                         "extension_memory",
                                         "peer_agent_memory"};
  return kNames[static_cast<size_t>(source)];
}
constexpr std::string_view NameOf(LineState state) {
  return state == LineState::kOwned ? "owned" : "modified";
}

// What a sample's record says.
struct RecordColumns {
  static RecordColumns Of(const PlacedSample& placed) {
    const perfdata::Sample sample(*placed.raw->record);
    return {placed.raw->pmu, sample.time(), sample.cpu(), sample.pid(),
            sample.tid(),    placed.period, sample.ip()};
  }

  std::optional<Pmu> pmu;
  std::optional<uint64_t> time;
  std::optional<uint32_t> cpu;
  std::optional<int32_t> pid;
  std::optional<int32_t> tid;
  std::optional<uint64_t> period;
  std::optional<uint64_t> ip;
};

template <typename Row>
void WriteTaskColumns(const RecordColumns& record, Row& row) {
  row.template Number<"cpu">(record.cpu);
  row.template Number<"pid">(record.pid);
  row.template Number<"tid">(record.tid);
}

// `write_task` does what WriteTaskColumns does, which a format may prepare once for many rows.
template <typename Row>
void WriteRecordColumns(const RecordColumns& record, Row& row, auto write_task) {
  using namespace std::string_view_literals;
  row.template Word<"kind">(!record.pmu ? "other"sv : record.pmu == Pmu::kOp ? "op"sv : "fetch"sv);
  row.template Number<"time">(record.time);
  write_task();
  row.template Number<"period">(record.period);
  row.template Address<"ip">(record.ip);
}
template <typename Row>
void WriteRecordColumns(const RecordColumns& record, Row& row) {
  WriteRecordColumns(record, row, [&] { WriteTaskColumns(record, row); });
}

// These four are apart because a format may prepare each once for many rows.
template <typename Name, typename Row>
void WriteEventColumns(Name host, Name event, Row& row) {
  row.template Text<"host">(host);
  row.template Text<"event">(event);
}
template <typename Name, typename Row>
void WriteThreadColumn(Name thread, Row& row) {
  row.template Text<"thread">(thread);
}
template <typename Name, typename Row>
void WriteFunctionColumns(Name symbol, Name binary, Row& row) {
  row.template Text<"symbol">(symbol);
  row.template Text<"binary">(binary);
}
template <typename Name, typename Row>
void WriteLineColumn(Name line, Row& row) {
  row.template Text<"line">(line);
}

// If not, all its measured columns are null.
inline bool HasMeasures(const PlacedSample& sample) {
  const auto& layout = sample.raw->record->event->layout;
  return !sample.raw->payload.empty() ||
         (!sample.is_member() && (layout.Has(perfdata::SampleField::kDataSrc) ||
                                  layout.Has(perfdata::SampleField::kAddr)));
}

// What the registers say. Either sample may be null.
template <typename Row>
void WriteMeasuredColumns(const Facts& facts, const OpSample* op, const FetchSample* fetch,
                          Row& row) {
  const auto of = [](const auto* sample, auto accessor) {
    using Value = decltype(std::optional((sample->*accessor)()));
    return sample != nullptr ? Value((sample->*accessor)()) : Value();
  };
  const auto name = [](auto value) { return value ? std::optional(NameOf(*value)) : std::nullopt; };
  const bool is_access = facts.IsIn(View::kMemory);
  const bool is_op = op != nullptr || is_access;

  row.template Number<"tag_to_retire">(facts.Get(Latency::kTagToRetire));
  row.template Number<"completion_to_retire">(facts.Get(Latency::kCompletionToRetire));
  row.template Flag<"microcode">(facts.Get(Flag::kMicrocode));
  row.template Flag<"branch">(of(op, &OpSample::is_branch));
  row.template Flag<"branch_taken">(facts.Get(Flag::kTaken));
  row.template Flag<"branch_mispredicted">(facts.Get(Flag::kMispredicted));
  row.template Flag<"branch_return">(facts.Get(Flag::kReturn));
  row.template Flag<"branch_fused">(of(op, &OpSample::branch_fused));
  row.template Address<"branch_target">(of(op, &OpSample::branch_target));

  row.template Flag<"load">(When(is_op, facts.Is(Flag::kLoad)));
  row.template Flag<"store">(When(is_op, facts.Is(Flag::kStore)));
  row.template Flag<"prefetch">(of(op, &OpSample::software_prefetch));
  row.template Flag<"locked">(facts.Get(Flag::kLocked));
  row.template Flag<"misaligned">(facts.Get(Flag::kMisaligned));
  row.template Flag<"uncacheable">(of(op, &OpSample::uncacheable));
  row.template Flag<"write_combining">(of(op, &OpSample::write_combining));
  row.template Flag<"streaming_store">(of(op, &OpSample::streaming_store));
  row.template Number<"access_bytes">(of(op, &OpSample::access_bytes));
  row.template Address<"data_address">(op != nullptr ? op->linear_address()
                                                     : When(facts.address != 0, facts.address));
  row.template Address<"data_physical_address">(of(op, &OpSample::physical_address));
  row.template Word<"level">(name(When(is_access, facts.level)));
  row.template Flag<"dc_miss">(facts.Get(Flag::kDcMiss));
  row.template Number<"dc_miss_lat">(op != nullptr ? op->dc_miss_latency()
                                                   : facts.Get(Latency::kDcMiss));
  row.template Flag<"miss_joined_another">(of(op, &OpSample::miss_joined_another));
  row.template Number<"open_misses">(of(op, &OpSample::open_misses));
  row.template Word<"data_source">(name(of(op, &OpSample::data_source)));
  row.template Flag<"remote_node">(of(op, &OpSample::remote_node));
  row.template Flag<"remote_socket">(of(op, &OpSample::remote_socket));
  row.template Word<"line_state">(name(of(op, &OpSample::line_state)));

  // Ops and fetches share these.
  const bool is_fetch = fetch != nullptr;
  const std::optional<PageSize> page = is_fetch ? fetch->page_size() : of(op, &OpSample::page_size);
  row.template Flag<"l2_miss">(is_fetch ? fetch->l2_miss() : of(op, &OpSample::l2_miss));
  row.template Flag<"l1_tlb_miss">(facts.Get(is_fetch ? Flag::kL1ItlbMiss : Flag::kL1TlbMiss));
  row.template Flag<"l2_tlb_miss">(facts.Get(is_fetch ? Flag::kL2ItlbMiss : Flag::kL2TlbMiss));
  row.template Number<"tlb_refill_lat">(facts.Is(Flag::kL1TlbMiss)
                                            ? of(op, &OpSample::tlb_refill_latency)
                                            : facts.Get(Latency::kItlbRefill));
  row.template Number<"page_size">(
      When(page.has_value(), static_cast<uint32_t>(page.value_or(PageSize::k4K))));

  row.template Address<"fetch_physical_address">(of(fetch, &FetchSample::physical_address));
  row.template Flag<"fetch_completed">(of(fetch, &FetchSample::completed));
  row.template Number<"fetch_lat">(facts.Get(Latency::kFetch));
  row.template Flag<"op_cache_miss">(facts.Get(Flag::kOpCacheMiss));
  row.template Flag<"ic_miss">(facts.Get(Flag::kIcMiss));
  row.template Flag<"fetch_l3_miss">(facts.Get(Flag::kFetchL3Miss));
}

template <typename Row>
void WriteDataColumns(const DataSite& site, Row& row) {
  row.template Text<"data_mapping">(site.mapping);
  row.template Text<"data_variable">(site.variable);
  row.template Text<"data_type">(site.type_name);
  row.template Number<"data_offset">(site.exact_offset());
  row.template Text<"data_member">(site.member);
  row.template Text<"data_array">(site.array);
  row.template Text<"allocation">(site.allocation_line());
}

// They follow those of the data. `wait` is null unless the sample is a clock's.
template <typename Row>
void WriteWaitColumns(const Wait* wait, Row& row) {
  const Wait known = wait != nullptr ? *wait : Wait();
  row.template Address<"wait_address">(When(known.address != 0, known.address));
  row.template Flag<"waited_on_memory">(When(known.is_judged, known.views != 0));
}

// A row that only lists its columns.
struct ColumnList {
  using Type = pmukit::internal::parquet::Type;

  // Those that all formats have.
  ColumnList(bool with_data, bool with_waits) {
    WriteRecordColumns({}, *this);
    WriteEventColumns(nullptr, nullptr, *this);
    WriteThreadColumn(nullptr, *this);
    WriteFunctionColumns(nullptr, nullptr, *this);
    WriteLineColumn(nullptr, *this);
    const size_t first_measured = columns.size();
    WriteMeasuredColumns({}, nullptr, nullptr, *this);
    measured_count = columns.size() - first_measured;
    if (with_data) WriteDataColumns({}, *this);
    if (with_waits) WriteWaitColumns(nullptr, *this);
  }

  // Returns its place.
  size_t Add(std::string_view name, Type type) {
    columns.push_back({.name = std::string(name), .type = type, .rises = name == "time"});
    return columns.size() - 1;
  }
  template <FieldName kName>
  void Flag(auto /*value*/) {
    Add(kName.view(), Type::kFlag);
  }
  template <FieldName kName>
  void Number(auto /*value*/) {
    Add(kName.view(), Type::kSigned);
  }
  template <FieldName kName>
  void Address(auto /*value*/) {
    Add(kName.view(), Type::kUnsigned);
  }
  template <FieldName kName>
  void Word(auto /*value*/) {
    Add(kName.view(), Type::kText);
  }
  template <FieldName kName>
  void Text(auto /*value*/) {
    Add(kName.view(), Type::kText);
  }

  std::vector<pmukit::internal::parquet::Column> columns;
  size_t measured_count = 0;
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_EXPORT_COLUMNS_H_
