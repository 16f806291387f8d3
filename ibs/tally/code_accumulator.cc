#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "pmukit/common/base/mix.h"
#include "pmukit/ibs/profile/code_uses.h"
#include "pmukit/ibs/stream/stalls.h"
#include "pmukit/ibs/stream/wait_finder.h"
#include "pmukit/ibs/tally/accumulators.h"

namespace pmukit::ibs::internal {
namespace {

void AddWait(const Placer& placer, const PlacedSample& sample, const Facts& facts,
             WaitingCode& code) {
  const Context& context = placer.batch().contexts[sample.context];
  uint64_t address = facts.address;
  if (const Wait* const wait = placer.WaitOf(sample)) {
    if (const auto registers = RegistersAt(*sample.raw->record)) {
      code.registers.Add({pmukit::internal::Mix(sample.moment.time), address, registers->values});
      if (address == 0) address = WhereItLeads(*wait->waiter, *registers, context.user);
    }
  }
  if (address != 0) code.footprint.Add(context.thread.tid, sample.moment.time, address);
}

class Code final : public Accumulator {
 public:
  explicit Code(const Setup& setup) : uses_(setup.sums.code_uses), parts_(setup.workers) {}

  void Add(const Worker& worker, const EventKind& event) override {
    const Placer& placer = *worker.placer;
    Part& part = parts_[worker.number][event.id];
    part.weights.resize(placer.places().size());
    for (size_t i = 0; i < worker.facts.size(); ++i) {
      const Facts& facts = worker.facts[i];
      const PlacedSample& sample = placer.samples()[i];
      // Contention is told by its cache line, whose accesses are those of the routine itself.
      const Wait* const wait = placer.WaitOf(sample);
      const Passed* const passed =
          wait != nullptr && wait->passed && !wait->is_contended ? &*wait->passed : nullptr;
      const uint32_t place = passed != nullptr ? passed->place : placer.SubjectOf(sample);
      part.weights[place] += sample.period;
      if (!facts.IsIn(View::kMemory) || facts.has_stray_ip) continue;
      const Weight refill = Weight{sample.period} * facts.Get(Latency::kTlbRefill).value_or(0);
      const Weight cost = CostOf(View::kMemory, facts, sample.period) + refill;
      if (cost == 0) continue;
      WaitingCode& code = part.waiting[place];
      if (passed != nullptr) code.routine = passed->routine;
      ++code.waits;
      code.cost += cost;
      code.contended_cost += facts.MetAnotherThread() ? cost : 0;
      code.refill_cost += refill;
      code.small_page_refill_cost += facts.Is(Flag::kPage4K) ? refill : 0;
      code.cost_by_data[placer.DataOf(sample)] += cost;
      AddWait(placer, sample, facts, code);
    }
  }

  void ListPlaces(const Worker& worker, std::vector<KnownPlace*>& places) override {
    for (const auto& [event, part] : parts_[worker.number]) {
      for (const auto& [place, code] : part.waiting) places.push_back(worker.places()[place]);
    }
  }

  absl::Status Merge(std::span<const Worker> workers, size_t /*jobs*/) override {
    for (const Worker& worker : workers) {
      for (const auto& [event, part] : std::exchange(parts_[worker.number], {})) {
        Merge(part, worker.places(), uses_[event]);
      }
    }
    return absl::OkStatus();
  }

 private:
  // By the worker's places.
  struct Part {
    std::vector<Weight> weights;
    absl::flat_hash_map<uint32_t, WaitingCode> waiting;
  };

  static void Merge(const Part& part, std::span<KnownPlace* const> places, CodeUses& uses) {
    for (size_t i = 0; i < part.weights.size(); ++i) {
      if (part.weights[i] == 0) continue;
      const MappedBinary* const binary = places[i]->place.binary;
      CodeUses::Sampled& sampled = uses.sampled[KeyOf(places[i]->place)];
      if (sampled.binary == nullptr || binary->id < sampled.binary->id) sampled.binary = binary;
      sampled.weight += part.weights[i];
    }
    for (const auto& [place, code] : part.waiting) {
      WaitingCode& all = uses.waiting[KeyOf(places[place]->place)];
      all.function = places[place]->function;
      all.Merge(code);
    }
  }

  std::map<uint32_t, CodeUses>& uses_;
  std::vector<std::map<uint32_t, Part>> parts_;  // By worker, then by event.
};

}  // namespace

std::unique_ptr<Accumulator> CodeAccumulator(const Setup& setup) {
  return std::make_unique<Code>(setup);
}

}  // namespace pmukit::ibs::internal
