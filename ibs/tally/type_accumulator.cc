#include <map>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "pmukit/common/base/mix.h"
#include "pmukit/ibs/tally/accumulators.h"

namespace pmukit::ibs::internal {
namespace {

using pmukit::internal::Mix;

// A sample's sequence depends on whether the reader sorts, so it serves only where there is no
// time.
uint64_t RankOf(const Moment& moment, uint64_t address, int32_t tid) {
  return Mix(Mix(Mix(moment.time != 0 ? moment.time : moment.sequence) + address) + tid);
}

AccessSums SumsOf(const Facts& facts, uint64_t period) {
  const uint64_t loads = facts.Is(Flag::kLoad) ? 1 : 0;
  const uint64_t stores = facts.Is(Flag::kStore) ? 1 : 0;
  return {.samples = 1,
          .loads = loads,
          .stores = stores,
          .misses = facts.Is(Flag::kDcMiss) || (facts.is_of_clock && facts.IsIn(View::kMemory)),
          .load_weight = Weight{period} * loads,
          .store_weight = Weight{period} * stores,
          .latency = CostOf(View::kMemory, facts, period)};
}

class Types final : public Accumulator {
 public:
  explicit Types(const Setup& setup)
      : uses_(setup.sums.type_uses),
        capture_(static_cast<int64_t>(setup.sums.origins.size())),
        parts_(setup.workers) {}

  void Add(const Worker& worker, const EventKind& event) override {
    const Placer& placer = *worker.placer;
    Part& part = parts_[worker.number][event.id];
    for (size_t i = 0; i < worker.facts.size(); ++i) {
      const Facts& facts = worker.facts[i];
      const PlacedSample& sample = placer.samples()[i];
      // A clock's other samples show which members are used, though nothing waits for them.
      if (!facts.Is(Flag::kLoad) && !facts.Is(Flag::kStore)) continue;
      const DataSite* const site = placer.DataOf(sample);
      const bool is_in_struct = site->type != nullptr && site->type->has_members();
      // Only its address can tell whether an access without a struct was in one.
      const bool may_be_in_struct = site->attribution >= Attribution::kNoDebugInfo ||
                                    (site->type != nullptr && site->variable == nullptr);
      if (!is_in_struct && !may_be_in_struct) continue;
      if (is_in_struct) part.sums[{site, sample.place}] += SumsOf(facts, sample.period);
      const Context& context = placer.batch().contexts[sample.context];
      const Thread& thread = context.thread;
      // Threads of two captures did not run side by side, whatever their pids.
      const int64_t process = capture_ << 32 | static_cast<uint32_t>(thread.pid);
      const bool writes = facts.Is(Flag::kStore) || facts.Is(Flag::kLocked);
      if (writes && is_in_struct) part.writers.insert({site, process, thread.tid});
      if (facts.address == 0) continue;
      const uint64_t address = context.user.CommonAddressOf(facts.address);
      const int64_t owner = address == facts.address ? process : process | UINT32_MAX;
      part.picks[is_in_struct ? site->type : nullptr].Add(
          {RankOf(sample.moment, facts.address, thread.tid), address, site, owner, thread.tid,
           writes, facts.MetAnotherThread() && !facts.Has(Caveat::kHitModifiedInOwnL3),
           facts.Is(Flag::kLocked)});
    }
  }

  void ListPlaces(const Worker& worker, std::vector<KnownPlace*>& places) override {
    for (const auto& [event, part] : parts_[worker.number]) {
      for (const auto& [key, sums] : part.sums) places.push_back(worker.places()[key.second]);
    }
  }

  absl::Status Merge(std::span<const Worker> workers, size_t /*jobs*/) override {
    for (const Worker& worker : workers) {
      for (const auto& [event, part] : std::exchange(parts_[worker.number], {})) {
        TypeUses& uses = uses_[event];
        for (const auto& [key, sums] : part.sums) {
          uses.by_site[key.first].sums[worker.places()[key.second]->function] += sums;
        }
        for (const auto& [site, process, tid] : part.writers)
          uses.by_site[site].writers.insert({process, tid});
        for (const auto& [type, picked] : part.picks) uses.picks[type].Merge(picked);
      }
    }
    return absl::OkStatus();
  }

 private:
  struct Part {
    absl::flat_hash_map<std::pair<const DataSite*, uint32_t>, AccessSums> sums;  // With a place.
    absl::flat_hash_set<std::tuple<const DataSite*, int64_t, int32_t>> writers;
    absl::flat_hash_map<const DataType*, PickedSamples> picks;
  };

  std::map<uint32_t, TypeUses>& uses_;
  const int64_t capture_;
  std::vector<std::map<uint32_t, Part>> parts_;  // By worker, then by event.
};

}  // namespace

std::unique_ptr<Accumulator> TypeAccumulator(const Setup& setup) {
  return std::make_unique<Types>(setup);
}

}  // namespace pmukit::ibs::internal
