// Reads the input as a list of events and plans some. Linux's rules must accept each group.

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string_view>
#include <vector>

#include "pmukit/ebb/group.h"
#include "pmukit/ebb/perf_catalog.h"
#include "pmukit/ebb/plan.h"

namespace pmukit::ebb {

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  constexpr size_t kMostPlanned = 12;
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  const auto events = internal::ReadPerfEvents(Input::FromView("in", text));
  if (!events.ok()) {
    if (!events.status().message().starts_with("in:")) std::abort();
    return 0;
  }
  const auto cpu = static_cast<Cpu>(size % 3);
  const Catalog catalog(cpu, *events);
  std::vector<Counter> requests;
  for (size_t i = 0; i < events->size() && i < kMostPlanned; ++i) {
    const absl::StatusOr<Counter> counter = catalog.ParseCounter((*events)[i].name);
    if (counter.ok()) requests.push_back(*counter);
  }
  const Plan plan = MakePlan(cpu, requests).value_or(Plan());
  for (const PlannedGroup& group : plan.groups) {
    if (!PackGroup(cpu, group.events()).ok()) std::abort();
  }
  return 0;
}

}  // namespace pmukit::ebb
