#include "pmukit/ebb/runtime/sampler.h"

#include <unistd.h>

#include <cerrno>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/ebb/group.h"
#include "pmukit/ebb/plan.h"
#include "pmukit/ebb/registers.h"
#include "pmukit/ebb/runtime/hardware.h"
#include "pmukit/ebb/runtime/kernel_group.h"
#include "pmukit/ebb/short_period.h"

namespace pmukit::ebb {
namespace {

using internal::InUseBit;
using internal::IsTooShort;
using internal::ReadSpr;
using internal::SampledBit;
using internal::WriteSpr;

constexpr uint64_t kFrozen = Mmcr0().WithFlag<"FC">(true).raw();
static_assert(kFrozen == uint64_t{PMUKIT_MMCR0_FC_HIGH} << 16);
constexpr uint64_t kArmed = Mmcr0().WithFlag<"PMAE">(true).raw();
constexpr Bescr kMonitorEvents = Bescr().WithFlag<"PME">(true);

// Forked children and new threads may find an old pointer in the slot, but their EBBHR is 0. After
// exec it is the other way round.
const internal::HandlerState* StateOfThisThread() {
  return ReadSpr<PMUKIT_SPR_EBBHR>() != 0 ? internal::ThreadSlot() : nullptr;
}

// False in a callback, where the handler writes MMCR0 on its way out.
bool BranchesAreOn() { return Bescr(ReadSpr<PMUKIT_SPR_BESCR>()).Get<"GE">(); }

absl::StatusOr<PlannedGroup> OneGroup(Cpu cpu, std::span<const Counter> counters) {
  PMUKIT_ASSIGN_OR_RETURN(Plan plan, MakePlan(cpu, counters));
  if (plan.groups.empty()) return absl::InvalidArgumentError("a sampler needs an event");
  if (plan.groups.size() > 1) {
    return absl::InvalidArgumentError("the events do not fit in one group: " +
                                      plan.groups[1].why_apart);
  }
  for (const PlannedCounter& planned : plan.groups[0].counters) {
    if (!IsTooShort(planned.counter.event, planned.counter.period)) continue;
    return absl::InvalidArgumentError(
        absl::StrCat("event ", *planned.request + 1, " ", internal::WhyTooShort()));
  }
  return std::move(plan.groups[0]);
}

}  // namespace

struct Sampler::State : internal::HandlerState {
  internal::KernelGroup kernel_group;
  pid_t process = getpid();
  std::vector<int> pmcs;                     // By request.
  std::array<Event, kCounters> events = {};  // By counter, less 1.
  uint64_t mmcr2 = 0;
  bool has_branch_history = false;
  Handler handler;

  bool IsUsable() const { return StateOfThisThread() == this && kernel_group.HoldsPmu(); }
  bool Uses(int pmc) const { return pmc >= 1 && pmc <= kCounters && events[pmc - 1].code != 0; }

  // The handler's copy goes first, in case a branch comes in between. Masking is done with FC: an
  // overflow while GE is off may never be delivered.
  void SetMmcr0(uint64_t value) {
    mmcr0 = value;
    if (BranchesAreOn()) WriteSpr<PMUKIT_SPR_MMCR0>(value);
  }

  void Halt() {
    mmcr0 = kFrozen;
    WriteSpr<PMUKIT_SPR_MMCR0>(kFrozen);
    bescr = 0;
    WriteSpr<PMUKIT_SPR_BESCR>(0);
  }

  void KeepPeriod(int pmc, std::optional<Period> period) {
    preloads[pmc - 1] = period.value_or(Period::Longest()).preload();
    counters = (counters & ~SampledBit(pmc)) | InUseBit(pmc) | (period ? SampledBit(pmc) : 0) |
               (pmc > 2 ? internal::kBeyondPmc2Bit : 0);
  }

  uint64_t Count(int pmc) const {
    for (;;) {
      const uint64_t total = totals[pmc - 1];
      const uint64_t since_reload = internal::ReadPmc(pmc) - preloads[pmc - 1];
      if (total == totals[pmc - 1]) return total + since_reload;
    }
  }

  // The user's bits of MMCR0 and MMCR2 outlive earlier groups, so both are written.
  void Reset() {
    Halt();
    WriteSpr<PMUKIT_SPR_MMCR2>(mmcr2);
    for (int pmc = 1; pmc <= kCounters; ++pmc) {
      totals[pmc - 1] = 0;
      internal::WritePmc(pmc, preloads[pmc - 1]);
    }
  }
};

void Sampler::Closer::operator()(State* state) const {
  if (StateOfThisThread() == state) {
    state->bescr = 0;
    WriteSpr<PMUKIT_SPR_BESCR>(0);
    state->kernel_group.ReleasePmu();
    WriteSpr<PMUKIT_SPR_EBBHR>(0);
    internal::SetThreadSlot(nullptr);
  } else if (state->process == getpid()) {
    // The owner's handler may be running, so its state and its events have to stay.
    state->counters = state->counters & -internal::kBeyondPmc2Bit;
    state->mmcr0 = kFrozen;
    return;
  }
  delete state;
}

absl::StatusOr<Sampler> Sampler::Open(std::span<const Counter> counters, Exclude exclude) {
  PMUKIT_ASSIGN_OR_RETURN(const Cpu cpu, internal::ThisCpu());
  if (StateOfThisThread() != nullptr) {
    return absl::FailedPreconditionError("this thread already has a sampler");
  }
  PMUKIT_ASSIGN_OR_RETURN(const PlannedGroup group, OneGroup(cpu, counters));
  auto state = std::make_unique<State>();
  PMUKIT_ASSIGN_OR_RETURN(state->kernel_group,
                          internal::KernelGroup::Open(group.events(), exclude));
  state->error_number = &errno;
  state->mmcr2 = PackGroup(cpu, group.events(), exclude)->mmcr2;
  state->pmcs.resize(counters.size());
  for (const PlannedCounter& planned : group.counters) {
    if (planned.request) state->pmcs[*planned.request] = planned.pmc;
    state->events[planned.pmc - 1] = planned.counter.event;
    state->KeepPeriod(planned.pmc, planned.counter.period);
    state->has_branch_history |= EventCode(planned.counter.event.code).Get<"Bhrb">();
  }
  // PMC5 and PMC6 run together, so the one that was not asked for has to be reloaded too.
  if (state->Uses(5) != state->Uses(6)) state->KeepPeriod(state->Uses(5) ? 6 : 5, std::nullopt);
  // BESCR may still be on from before an exec.
  WriteSpr<PMUKIT_SPR_BESCR>(0);
  PMUKIT_RETURN_IF_ERROR(state->kernel_group.TakePmu());
  state->Reset();
  internal::SetThreadSlot(state.get());
  WriteSpr<PMUKIT_SPR_EBBHR>(internal::EntryAddress(Saves::kEverything));
  return Sampler(state.release());
}

Sampler::Sampler(State* state) : state_(state) {}
Sampler::Sampler(Sampler&&) noexcept = default;
Sampler& Sampler::operator=(Sampler&&) noexcept = default;
Sampler::~Sampler() = default;

int Sampler::pmc(size_t index) const {
  return index < state_->pmcs.size() ? state_->pmcs[index] : 0;
}
const Handler& Sampler::handler() const { return state_->handler; }

absl::Status Sampler::Start(const Handler& handler) {
  State& state = *state_;
  if (StateOfThisThread() != &state) {
    return absl::FailedPreconditionError("the sampler belongs to another thread or process");
  }
  if (handler.callback == nullptr) return absl::InvalidArgumentError("the handler has no callback");
  PMUKIT_RETURN_IF_ERROR(state.kernel_group.TakePmu());
  state.Reset();
  state.handler = handler;
  state.callback = handler.callback;
  state.context = handler.context;
  state.bescr = kMonitorEvents.raw();
  WriteSpr<PMUKIT_SPR_EBBHR>(internal::EntryAddress(handler.saves));
  WriteSpr<PMUKIT_SPR_BESCR>(kMonitorEvents.WithFlag<"GE">(true).raw());
  state.SetMmcr0(kArmed);
  return absl::OkStatus();
}

bool Sampler::Pause() {
  if (!state_->IsUsable()) return false;
  state_->SetMmcr0(kFrozen);
  return true;
}

// A counter that overflowed just as it was paused still has its top bit, and so alerts at once.
bool Sampler::Resume() {
  if (!state_->IsUsable() || state_->bescr == 0) return false;
  state_->SetMmcr0(kArmed);
  return true;
}

bool Sampler::Stop() {
  if (!state_->IsUsable()) return false;
  state_->Halt();
  return true;
}

bool Sampler::SetPeriod(int pmc, PeriodOrNone period) {
  State& state = *state_;
  if (!state.Uses(pmc) || IsTooShort(state.events[pmc - 1], period) || !state.IsUsable()) {
    return false;
  }
  const uint64_t mmcr0 = state.mmcr0;
  state.SetMmcr0(kFrozen);
  state.totals[pmc - 1] = state.Count(pmc);
  state.KeepPeriod(pmc, period);
  internal::WritePmc(pmc, state.preloads[pmc - 1]);
  if (state.bescr != 0) state.SetMmcr0(mmcr0);
  return true;
}

std::optional<uint64_t> Sampler::Count(int pmc) const {
  if (!state_->Uses(pmc) || !state_->IsUsable()) return std::nullopt;
  return state_->Count(pmc);
}

std::optional<std::array<uint64_t, kBranchHistoryEntries>> Sampler::TakeBranchHistory() {
  if (!state_->has_branch_history || !state_->IsUsable()) return std::nullopt;
  const std::array entries = []<int... kIndex>(std::integer_sequence<int, kIndex...>) {
    return std::array{internal::ReadBhrbEntry<kIndex>()...};
  }(std::make_integer_sequence<int, kBranchHistoryEntries>());
  internal::ClearBhrb();
  return entries;
}

uint64_t SampledAddress(Overflow overflow) {
  return internal::ChooseAddress(Sier(ReadSpr<PMUKIT_SPR_SIER>()), ReadSpr<PMUKIT_SPR_SIAR>(),
                                 overflow.resume_address);
}

}  // namespace pmukit::ebb
