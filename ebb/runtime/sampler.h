#ifndef PMUKIT_EBB_RUNTIME_SAMPLER_H_
#define PMUKIT_EBB_RUNTIME_SAMPLER_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "pmukit/ebb/branch_history.h"
#include "pmukit/ebb/event.h"
#include "pmukit/ebb/period.h"
#include "pmukit/ebb/runtime/handler.h"

namespace pmukit::ebb {

// One group of counters whose overflows call a function. It belongs to the thread that opened it,
// which may have only one, and must be destroyed there. While it exists, the thread has the whole
// PMU. In a forked child it is inert, and the child may open its own.
class Sampler {
 public:
  // Chooses counters as MakePlan does; they must fit in one group. Nothing counts until Start.
  // Fails with kUnimplemented where there are no event-based branches.
  static absl::StatusOr<Sampler> Open(std::span<const Counter> counters,
                                      Exclude exclude = kAllButUser);
  Sampler(Sampler&&) noexcept;
  Sampler& operator=(Sampler&&) noexcept;
  ~Sampler();

  // Where counters[index] of Open went: 1 to 6, or 0 if there is no such index.
  int pmc(size_t index) const;
  const Handler& handler() const;

  // Starts, or starts again, with whole periods and counts of 0. Not for a callback.
  absl::Status Start(const Handler& handler);

  // A callback that saves everything may call the rest too. Each makes a system call, and fails,
  // doing nothing, on another thread, in a forked child, or if a system-wide pinned event has taken
  // the PMU (Start tries to get it back).

  bool Pause();
  bool Resume();  // Fails unless started.
  bool Stop();    // The counts stay readable.

  // Starts a whole new period on that counter. Without one, it only counts.
  bool SetPeriod(int pmc, PeriodOrNone period);

  // Events since Start, in 64 bits.
  std::optional<uint64_t> Count(int pmc) const;

  // For ForEachBranch; empties the BHRB. Fails unless an event has the BHRB bit.
  std::optional<std::array<uint64_t, kBranchHistoryEntries>> TakeBranchHistory();

 private:
  struct State;
  struct Closer {
    void operator()(State* state) const;
  };

  explicit Sampler(State* state);

  std::unique_ptr<State, Closer> state_;
};

// For a callback: the sampled instruction (SIAR) where the hardware marks it valid, as it does for
// marked events, and otherwise the resume address.
uint64_t SampledAddress(Overflow overflow);

namespace internal {

constexpr uint64_t ChooseAddress(Sier sier, uint64_t siar, uint64_t resume_address) {
  return sier.Get<"SiarValid">() ? siar : resume_address;
}

}  // namespace internal
}  // namespace pmukit::ebb

#endif  // PMUKIT_EBB_RUNTIME_SAMPLER_H_
