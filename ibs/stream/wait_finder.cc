#include "pmukit/ibs/stream/wait_finder.h"

#include <utility>

#include "pmukit/ibs/stream/user_registers.h"
#include "pmukit/ibs/symbols/symbol_source.h"

namespace pmukit::ibs::internal {

using pmukit::internal::Registers;

Facts Wait::AsFacts() const {
  Facts facts = {.is_of_clock = true, .bytes = waiter->bytes, .address = address};
  facts.views |= views;
  if (!waiter->accesses()) return facts;
  facts.known = BitOf(Flag::kLoad) | BitOf(Flag::kStore) | BitOf(Flag::kLocked);
  facts.flags = (waiter->loads ? BitOf(Flag::kLoad) : 0) |
                (waiter->stores ? BitOf(Flag::kStore) : 0) |
                (waiter->is_locked ? BitOf(Flag::kLocked) : 0);
  facts.is_contended = is_contended;
  return facts;
}

std::optional<Registers> RegistersAt(const perfdata::Record& record) {
  if (!HasAllRegisters(*record.event)) return std::nullopt;
  const perfdata::Sample sample(record);
  std::optional<Registers> registers = UserRegistersOf(sample);
  // In the kernel, they are those with which it was entered.
  if (registers && registers->values[Registers::kInstruction] != sample.ip()) registers.reset();
  return registers;
}

uint64_t LostAddressOf(const PlacedSample& sample, const TrackedBatch& batch, const Waiter& waiter,
                       const SteadySlots& slots) {
  const std::optional<Registers> registers = RegistersAt(*sample.raw->record);
  if (!waiter.lost_slot || !registers) return 0;
  return slots.AddressOf(batch.contexts[sample.context].thread.tid, sample.moment.time,
                         *waiter.lost_slot, *registers);
}

const WaitFinder::Code& WaitFinder::CodeAt(uint32_t number) {
  if (number >= codes_.size()) codes_.resize(number + 1);
  if (codes_[number] == nullptr) {
    Place place = places_.known()[number]->place;
    Waiter waiter = DataOf(place.binary, namer_.symbols())->WaiterAt(place.offset);
    place.offset += waiter.distance;
    const bool is_far =
        waiter.accesses() && stalls_ != nullptr && stalls_->far_code.contains(KeyOf(place));
    const bool is_unclear = stalls_ != nullptr && stalls_->unclear_code.contains(KeyOf(place));
    codes_[number] = std::make_unique<Code>(
        Code{std::move(waiter), place, is_far, is_unclear, IsLogger(place.binary)});
  }
  return *codes_[number];
}

Wait WaitFinder::Find(const PlacedSample& sample, const TrackedBatch& batch) {
  const perfdata::Record& record = *sample.raw->record;
  const Code& code = CodeAt(sample.place);
  const Waiter& waiter = code.waiter;
  Wait wait = {&waiter, sample.place};
  if (waiter.distance != 0) {
    wait.place = places_.NumberOf(
        code.place, perfdata::Sample(record).ip().value_or(0) + waiter.distance, sample.moment);
  }
  if (waiter.address) {
    if (const std::optional<Registers> registers = RegistersAt(record)) {
      wait.address = waiter.address->ValueIn(registers->values);
    }
  }
  if (waiter.lost_slot && stalls_ != nullptr) {
    wait.address = LostAddressOf(sample, batch, waiter, stalls_->slots);
  }
  if (waiter.is_in_leaf) wait.passed = callers_.Find(sample, batch, code.place);
  wait.is_in_logger = code.is_in_logger;
  if (stalls_ == nullptr || code.is_in_logger) return wait;
  wait.is_unclear = code.is_unclear && wait.address == 0;
  wait.is_judged = waiter.kind >= Waiter::Kind::kNoAccess && !wait.is_unclear;
  if (const auto& lines = stalls_->contended_lines; !lines.empty()) {
    const auto line = lines.find(LineOf(batch.contexts[sample.context], wait.address));
    wait.is_contended = line != lines.end() && line->second.Has(record.time);
  }
  const bool is_near = wait.passed && stalls_->near_pointers.contains(wait.passed->key);
  if ((code.is_far && !is_near) || wait.is_contended) wait.views = BitOf(View::kMemory);
  // IBS tells which lines moved between cores, where a clock can only infer it.
  if (wait.is_contended && !stalls_->has_ibs) wait.views |= BitOf(View::kSharing);
  return wait;
}

}  // namespace pmukit::ibs::internal
