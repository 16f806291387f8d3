#include "pmukit/ibs/tally/data_reach.h"

#include <algorithm>
#include <cstdint>

namespace pmukit::ibs::internal {

bool TellsOfData(const perfdata::Header& header) {
  constexpr uint64_t kFields = PERF_SAMPLE_RAW | PERF_SAMPLE_ADDR | PERF_SAMPLE_DATA_SRC |
                               PERF_SAMPLE_REGS_USER | PERF_SAMPLE_WEIGHT |
                               PERF_SAMPLE_WEIGHT_STRUCT;
  return header.events.empty() ||
         std::ranges::any_of(header.events, [](const perfdata::Event& one) {
           return (one.attr.sample_type & kFields) != 0;
         });
}

std::vector<Query> WithoutData(std::vector<Query> queries) {
  std::erase_if(queries, NeedsLayouts);
  for (Query& query : queries) {
    if (query.listings) query.by = Key::kAddress;
  }
  return queries;
}

}  // namespace pmukit::ibs::internal
