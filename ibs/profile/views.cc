#include "pmukit/ibs/profile/views.h"

#include <array>

namespace pmukit::ibs {
namespace {

template <typename Enum, Enum kLast>
constexpr auto kAll = [] {
  std::array<Enum, static_cast<size_t>(kLast) + 1> all;
  for (size_t i = 0; i < all.size(); ++i) all[i] = static_cast<Enum>(i);
  return all;
}();

}  // namespace

std::span<const Flag> FlagsOf(View view) {
  const internal::ViewShape shape = internal::ShapeOf(view);
  return std::span(kAll<Flag, Flag::kL2ItlbMiss>)
      .subspan(static_cast<size_t>(shape.first_flag), shape.flags);
}

std::span<const Latency> LatenciesOf(View view) {
  const internal::ViewShape shape = internal::ShapeOf(view);
  return std::span(kAll<Latency, Latency::kItlbRefill>)
      .subspan(static_cast<size_t>(shape.first_latency), shape.latencies);
}

std::string_view NameOf(Level level) {
  constexpr std::string_view kNames[] = {"l1",
                                         "miss_buffer",
                                         "l2",
                                         "l3",
                                         "local_cache",
                                         "peer_cache",
                                         "remote_cache",
                                         "local_dram",
                                         "remote_dram",
                                         "long_latency_dimm",
                                         "extension_memory",
                                         "io",
                                         "uncached",
                                         "unknown"};
  return kNames[static_cast<size_t>(level)];
}

std::string_view NameOf(Flag flag) {
  constexpr std::string_view kNames[] = {
      "load",      "store",        "dc_miss",     "hitm",          "l1_tlb_miss", "l2_tlb_miss",
      "page_4k",   "page_2m",      "page_1g",     "mispredicted",  "taken",       "return",
      "microcode", "locked",       "misaligned",  "op_cache_miss", "ic_miss",     "l2_miss",
      "l3_miss",   "l1_itlb_miss", "l2_itlb_miss"};
  return kNames[static_cast<size_t>(flag)];
}

std::string_view NameOf(Latency latency) {
  constexpr std::string_view kNames[] = {"dc_miss_lat",   "tlb_refill_lat",
                                         "tag_to_retire", "completion_to_retire",
                                         "fetch_lat",     "itlb_refill_lat"};
  return kNames[static_cast<size_t>(latency)];
}

std::string_view NameOf(View view) {
  constexpr std::string_view kNames[] = {"memory", "tlb",     "branches", "ops",
                                         "fetch",  "sharing", "samples"};
  return kNames[static_cast<size_t>(view)];
}

}  // namespace pmukit::ibs
