#include "pmukit/ibs/annotate/function_samples.h"

#include <algorithm>
#include <tuple>

#include "absl/container/flat_hash_map.h"

namespace pmukit::ibs::internal {
namespace {

void Add(const ViewResult& result, const Group& group, FunctionSamples& function) {
  const View view = result.query().view;
  SiteSamples& site = function.sites[group.site->offset];
  site.address = group.site->address;
  if (view == View::kBranches) return void(site.branches = &group);
  if (view == View::kMemory && result.event().is_clock) {
    site.waiting = group.tally.weight();
    function.waiting += site.waiting;
    return;
  }
  if (view == View::kMemory) {
    site.memory = &group;
    function.miss_latency += group.tally.weighted_latency();
    for (size_t i = 0; i < group.latency_by_level.size(); ++i)
      function.latency_by_level[i] += group.latency_by_level[i];
    for (size_t i = 0; i < kLevelCount; ++i)
      function.samples_by_level[i] += group.samples_by_level[i];
    return;
  }
  function.must_step_back = result.event().is_clock && !IsOfWaiters(result.query());
  if (!site.attribution && group.data_site != nullptr)
    site.attribution = group.data_site->attribution;
  site.samples += group.tally.samples();
  site.period += group.tally.weight();
  function.samples += group.tally.samples();
  function.period += group.tally.weight();
  if (site.commonest_data == nullptr && group.data().type != nullptr) site.commonest_data = &group;
}

}  // namespace

absl::StatusOr<std::vector<FunctionSamples>> SamplesByFunction(
    const Analysis& analysis, const absl::flat_hash_set<const Function*>* only) {
  std::vector<FunctionSamples> functions;
  absl::flat_hash_map<const Function*, size_t> numbers;
  for (const Query& query : kListingQueries) {
    const auto result = std::ranges::find_if(analysis.results(), [&](const ViewResult& one) {
      return one.query().listings && one.query().view == query.view;
    });
    if (result == analysis.results().end()) {
      return absl::FailedPreconditionError("the analysis lacks the queries of kAnnotationQueries");
    }
    const auto is_wanted = [&](const Group& one) {
      return only == nullptr || only->contains(one.site->function);
    };
    for (const Group* const group : result->Top(SIZE_MAX, is_wanted)) {
      const auto [number, is_new] = numbers.try_emplace(group->site->function, functions.size());
      if (is_new) functions.push_back({group->site->function, group->site->binary});
      const MappedBinary*& binary = functions[number->second].binary;
      if (binary != nullptr && binary->module != group->site->module) binary = nullptr;
      Add(*result, *group, functions[number->second]);
    }
  }
  std::ranges::sort(functions, [](const FunctionSamples& a, const FunctionSamples& b) {
    return std::tie(b.miss_latency, b.waiting, b.period, *a.function->name, *a.function->binary) <
           std::tie(a.miss_latency, a.waiting, a.period, *b.function->name, *b.function->binary);
  });
  return functions;
}

}  // namespace pmukit::ibs::internal
