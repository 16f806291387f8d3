#ifndef PMUKIT_IBS_ANNOTATE_FUNCTION_SAMPLES_H_
#define PMUKIT_IBS_ANNOTATE_FUNCTION_SAMPLES_H_

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/status/statusor.h"
#include "pmukit/ibs/tally/analysis.h"

namespace pmukit::ibs::internal {

// The groups of kListingQueries at one instruction.
struct SiteSamples {
  uint64_t address = 0;  // At which it was first seen.
  uint64_t samples = 0;
  double period = 0;
  std::optional<Attribution> attribution = {};  // Of most of its samples.
  const Group* commonest_data = nullptr;        // Of those that have a type.
  const Group* memory = nullptr;                // Of IBS.
  double waiting = 0;                           // The periods of a clock that waited for memory.
  const Group* branches = nullptr;
};

// What was sampled in one function.
struct FunctionSamples {
  const Function* function = nullptr;
  const MappedBinary* binary = nullptr;  // Null if it lay in none, or in two builds of one.
  uint64_t samples = 0;
  double period = 0;
  double miss_latency = 0;
  double waiting = 0;
  std::array<double, kLevelCount> latency_by_level = {};
  std::array<uint64_t, kLevelCount> samples_by_level = {};
  std::map<uint64_t, SiteSamples> sites = {};  // By offset.
  // They are where a clock's samples fell, and not yet at the instructions that those waited for.
  bool must_step_back = false;
};

// In the order of Annotate. With `only`, it has just those functions.
absl::StatusOr<std::vector<FunctionSamples>> SamplesByFunction(
    const Analysis& analysis, const absl::flat_hash_set<const Function*>* only = nullptr);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_ANNOTATE_FUNCTION_SAMPLES_H_
