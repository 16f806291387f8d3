#ifndef PMUKIT_IBS_EXPORT_COLUMNS_H_
#define PMUKIT_IBS_EXPORT_COLUMNS_H_

#include <optional>
#include <string_view>

#include "pmukit/common/registers/register_value.h"
#include "pmukit/ibs/fetch_sample.h"
#include "pmukit/ibs/op_sample.h"
#include "pmukit/ibs/profile/facts.h"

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

// The columns that the registers give, in order. Either sample may be null. `row` has Flag, Number,
// Address and Word.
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

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_EXPORT_COLUMNS_H_
