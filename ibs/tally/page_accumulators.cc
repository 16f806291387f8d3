#include <algorithm>
#include <utility>
#include <vector>

#include "pmukit/ibs/tally/accumulators.h"
#include "pmukit/ibs/tally/stack_tally.h"

namespace pmukit::ibs::internal {
namespace {

class Stacks final : public Accumulator {
 public:
  explicit Stacks(const Setup& setup)
      : table_(setup.sums.stacks),
        frame_places_(setup.sums.frame_places),
        tallies_(setup.workers, StackTally([](const std::string* name, NamePool&) { return name; },
                                           *setup.sums.names)) {}

  void Add(const Worker& worker, const EventKind& event) override {
    tallies_[worker.number].Add(*worker.placer, event);
  }

  absl::Status Merge(std::span<const Worker> workers, size_t /*jobs*/) override {
    for (const Worker& worker : workers)
      table_.Merge(std::exchange(tallies_[worker.number].table, {}));
    return absl::OkStatus();
  }

  absl::Status EndCapture(std::span<const Worker> workers) override {
    for (const Worker& worker : workers) {
      for (const KnownPlace* const known : worker.placer->named()) {
        if (known->outer() != nullptr) continue;
        const std::pair place(known->place.binary, known->place.offset);
        auto& lowest = frame_places_.try_emplace(known->function, place).first->second;
        if (place.second < lowest.second) lowest = place;
      }
    }
    return absl::OkStatus();
  }

 private:
  StackTable& table_;
  FramePlaces& frame_places_;
  std::vector<StackTally> tallies_;
};

class Timelines final : public Accumulator {
 public:
  explicit Timelines(const Setup& setup)
      : whole_(setup.sums.origins.back().timeline), parts_(setup.workers) {}

  void Add(const Worker& worker, const EventKind& /*event*/) override {
    const uint64_t start = worker.placer->batch().start_time;
    for (size_t i = 0; i < worker.facts.size(); ++i) {
      const uint64_t time = worker.placer->samples()[i].moment.time;
      if (time == 0) continue;
      const Facts& facts = worker.facts[i];
      parts_[worker.number].Add(time - std::min(time, start),
                                {.samples = 1,
                                 .miss_latency = facts.Get(Latency::kDcMiss).value_or(0),
                                 .waits = facts.is_of_clock && facts.IsIn(View::kMemory)});
    }
  }

  absl::Status Merge(std::span<const Worker> workers, size_t /*jobs*/) override {
    for (const Worker& worker : workers) whole_.Merge(std::exchange(parts_[worker.number], {}));
    return absl::OkStatus();
  }

 private:
  Timeline& whole_;
  std::vector<Timeline> parts_;
};

}  // namespace

std::unique_ptr<Accumulator> StackAccumulator(const Setup& setup) {
  return std::make_unique<Stacks>(setup);
}

std::unique_ptr<Accumulator> TimelineAccumulator(const Setup& setup) {
  return std::make_unique<Timelines>(setup);
}

}  // namespace pmukit::ibs::internal
