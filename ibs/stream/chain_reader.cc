#include "pmukit/ibs/stream/chain_reader.h"

#include <memory>
#include <utility>

#include "pmukit/common/base/endian.h"
#include "pmukit/ibs/stream/user_registers.h"

namespace pmukit::ibs::internal {
namespace {

using perfdata::SampleField;
using pmukit::internal::LoadLittle;
using pmukit::internal::Registers;
using pmukit::internal::StackCopy;
using pmukit::internal::UnwindRule;

constexpr int kMostUnwoundFrames = 4096;

}  // namespace

inline uint32_t ChainReader::Add(const Mappings& mappings, uint64_t address) {
  uint32_t number = sample_->place;
  bool is_junk = false;
  if (address != own_address_ || &mappings != own_mappings_) {
    const Place place = index_.PlaceAt(mappings, address);
    is_junk = place.binary == nullptr;
    if (is_junk && &mappings == &context_->user) chain_.end = ChainEnd::kInJunk;
    if (is_junk && last_was_junk_) return places_.back();
    number = index_.NumberOf(is_junk ? kJunk : place, is_junk ? 0 : address, sample_->moment);
  }
  last_was_junk_ = is_junk;
  if (&mappings == &context_->kernel && chain_.kernel_count == chain_.count) ++chain_.kernel_count;
  ++chain_.count;
  places_.push_back(number);
  return number;
}

void ChainReader::ReadAddresses(std::string_view addresses, const Mappings* mappings) {
  bool is_return_address = false;
  for (size_t at = 0; at < addresses.size(); at += 8) {
    const auto address = LoadLittle<uint64_t>(&addresses[at]);
    if (address == perfdata::internal::kDeferredMarker) return;
    if (address >= PERF_CONTEXT_MAX) {
      mappings = address == PERF_CONTEXT_USER     ? &context_->user
                 : address == PERF_CONTEXT_KERNEL ? &context_->kernel
                                                  : &kNowhere;
      is_return_address = last_was_junk_ = false;
      continue;
    }
    // The call lies just before where it returns to.
    Add(*mappings, address - (std::exchange(is_return_address, true) && address != 0 ? 1 : 0));
  }
}

const UnwindRule& ChainReader::RuleAt(uint32_t number, uint64_t address) {
  const auto [rule, is_new] = rules_.try_emplace(number);
  if (const Place place = is_new ? index_.PlaceAt(context_->user, address) : kJunk; place.binary) {
    rule->second = namer_.Load(place.binary)->UnwindRuleAt(place.offset);
  }
  return rule->second ? *rule->second : UnwindRule::ByFramePointer();
}

ChainReader::Walk ChainReader::WalkUp(Registers registers, const StackCopy& stack) {
  Walk walk;
  last_was_junk_ = false;
  bool is_return_address = false;
  for (int i = 0; i < kMostUnwoundFrames; ++i) {
    const uint64_t address =
        registers.values[Registers::kInstruction] - (is_return_address ? 1 : 0);
    const UnwindRule& rule = RuleAt(Add(context_->user, address), address);
    if (i == 1) walk.caller = address;
    walk.lacked_rule |= rule.is_guess && !last_was_junk_;
    using enum UnwindRule::Outcome;
    const UnwindRule::Outcome outcome = last_was_junk_ ? kLost : rule.Apply(registers, stack);
    if (outcome == kBeyondCopy) chain_.end = ChainEnd::kBeyondCopy;
    // Code at which a thread starts may say that by a frame pointer of 0 alone.
    const bool is_start = rule.is_guess && registers.values[Registers::kFramePointer] == 0;
    if (outcome == kLost)
      chain_.end = is_start && !last_was_junk_ ? ChainEnd::kWell : ChainEnd::kLost;
    walk.went_astray = outcome == kLost || (outcome == kOutermost && rule.has_caller());
    if (outcome != kCaller) break;
    is_return_address = !rule.is_signal_frame;
  }
  return walk;
}

bool ChainReader::CallsOwnFunction(uint32_t caller, uint64_t address) {
  const auto [verdict, is_new] = calls_.try_emplace({caller, sample_->place}, false);
  if (!is_new) return verdict->second;
  const Place from = index_.PlaceAt(context_->user, address);
  const Place to = index_.PlaceAt(context_->user, own_address_);
  if (const auto call = namer_.Load(from.binary)->CallBefore(from.offset + 1)) {
    const std::shared_ptr<BinaryNames> callee = namer_.Load(to.binary);
    verdict->second =
        call->Reaches(callee->AliasesAt(to.offset)) ||
        (from.binary == to.binary && call->target == callee->FunctionAt(to.offset).start);
  }
  return verdict->second;
}

// If the stack pointer was another function's, the word that was taken for the return address is
// junk, an old return address, or that of another call.
void ChainReader::KeepOnlyIfProven(const Walk& walk, size_t own_frame) {
  const bool has_caller = places_.size() > own_frame + 1;
  if (has_caller && CallsOwnFunction(places_[own_frame + 1], walk.caller) &&
      (!walk.went_astray || walk.lacked_rule)) {
    return;
  }
  // Without the binary, or with too small a copy, no kernel would do better.
  const bool has_other_cause = RuleAt(places_[own_frame], own_address_).is_guess ||
                               (!has_caller && chain_.end == ChainEnd::kBeyondCopy);
  if (!has_other_cause) chain_.end = ChainEnd::kMixedRegisters;
  if (has_other_cause && has_caller) chain_.end = ChainEnd::kLost;
  if (has_other_cause && !has_caller) return;
  places_.resize(own_frame + 1);
  places_.push_back(index_.NumberOf(kJunk, 0, sample_->moment));
  chain_.count = places_.size() - chain_.first;
}

void ChainReader::Unwind(const perfdata::Sample& sample, const TrackedBatch& batch) {
  // Its size, its bytes, and how many of those hold the stack. A kernel thread has none.
  const std::string_view field = sample.Bytes(SampleField::kStackUser);
  if (field.size() < 16) return;
  const std::optional<Registers> registers =
      batch.is_of_x86_64 ? UserRegistersOf(sample) : std::nullopt;
  if (!registers) return void(chain_.end = ChainEnd::kLost);
  const StackCopy stack = {
      registers->values[Registers::kStackPointer],
      field.substr(8, field.size() - 16).substr(0, LoadLittle<uint64_t>(&field[field.size() - 8]))};
  const size_t own_frame = places_.size();
  const Walk walk = WalkUp(*registers, stack);
  if (!batch.may_have_mixed_registers || !IsTaggedUserCode(sample.record())) return;
  // If the interrupt came in the kernel, the stack pointer is the kernel's, and nothing is copied.
  if (stack.start >> 63 != 0) chain_.end = ChainEnd::kLost;
  KeepOnlyIfProven(walk, own_frame);
}

ChainReader::Chain ChainReader::Read(const TrackedBatch& batch, const PlacedSample& sample) {
  const perfdata::Sample fields(*sample.raw->record);
  sample_ = &sample;
  context_ = &batch.contexts[sample.context];
  own_mappings_ = &MappingsOf(*context_, fields.record());
  own_address_ = fields.ip().value_or(0);
  chain_ = {static_cast<uint32_t>(places_.size()), 0, 0, ChainEnd::kWell};
  last_was_junk_ = false;
  if (HasOnlyTopOfStack(fields.event())) return chain_;
  if (const std::string_view chain = fields.Bytes(SampleField::kCallchain); !chain.empty()) {
    ReadAddresses(chain.substr(8), own_mappings_);
  }
  if (!batch.extras.empty()) {
    last_was_junk_ = false;
    ReadAddresses(batch.extras[sample.raw - batch.raw.samples.data()].user_chain, &context_->user);
  }
  if (chain_.count == chain_.kernel_count && fields.event().layout.Has(SampleField::kStackUser)) {
    Unwind(fields, batch);
  }
  return chain_;
}

}  // namespace pmukit::ibs::internal
