#include "pmukit/ibs/analysis/chain_reader.h"

#include <bit>
#include <utility>

#include "pmukit/common/base/endian.h"
#include "pmukit/ibs/analysis/deferred_chains.h"

namespace pmukit::ibs::internal {
namespace {

using perfdata::SampleField;
using pmukit::internal::LoadLittle;
using pmukit::internal::Registers;
using pmukit::internal::UnwindRule;

constexpr int kMostUnwoundFrames = 4096;

std::optional<Registers> UserRegistersOf(const perfdata::Sample& sample) {
  // perf's numbers, by DWARF's.
  constexpr int kPerfNumbers[] = {0, 3, 2, 1, 4, 5, 6, 7, 16, 17, 18, 19, 20, 21, 22, 23, 8};
  constexpr uint64_t kStackAndInstruction = 3 << 7;
  const uint64_t mask = sample.event().attr.sample_regs_user;
  const std::string_view words = sample.Bytes(SampleField::kRegsUser);
  if (words.size() <= 8 || LoadLittle<uint64_t>(words.data()) != PERF_SAMPLE_REGS_ABI_64 ||
      (mask & kStackAndInstruction) != kStackAndInstruction) {
    return std::nullopt;
  }
  Registers registers;
  for (size_t i = 0; i < registers.values.size(); ++i) {
    const uint64_t bit = uint64_t{1} << kPerfNumbers[i];
    if ((mask & bit) != 0) {
      registers.values[i] = LoadLittle<uint64_t>(&words[8 * (1 + std::popcount(mask & (bit - 1)))]);
    }
  }
  return registers;
}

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
    if (address == kDeferredMarker) return;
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

void ChainReader::Unwind(const perfdata::Sample& sample, bool is_of_x86_64) {
  // Its size, its bytes, and how many of those hold the stack. A kernel thread has none.
  const std::string_view field = sample.Bytes(SampleField::kStackUser);
  if (field.size() < 16) return;
  std::optional<Registers> registers = is_of_x86_64 ? UserRegistersOf(sample) : std::nullopt;
  if (!registers) return void(chain_.end = ChainEnd::kLost);
  const pmukit::internal::StackCopy stack = {
      registers->values[Registers::kStackPointer],
      field.substr(8, field.size() - 16).substr(0, LoadLittle<uint64_t>(&field[field.size() - 8]))};
  last_was_junk_ = false;
  bool is_return_address = false;
  for (int i = 0; i < kMostUnwoundFrames; ++i) {
    const uint64_t address =
        registers->values[Registers::kInstruction] - (is_return_address ? 1 : 0);
    const UnwindRule& rule = RuleAt(Add(context_->user, address), address);
    using enum UnwindRule::Outcome;
    const UnwindRule::Outcome outcome = last_was_junk_ ? kLost : rule.Apply(*registers, stack);
    if (outcome == kBeyondCopy) chain_.end = ChainEnd::kBeyondCopy;
    // Code at which a thread starts may say that by a frame pointer of 0 alone.
    const bool is_start = rule.is_guess && registers->values[Registers::kFramePointer] == 0;
    if (outcome == kLost)
      chain_.end = is_start && !last_was_junk_ ? ChainEnd::kWell : ChainEnd::kLost;
    if (outcome != kCaller) return;
    is_return_address = !rule.is_signal_frame;
  }
}

ChainReader::Chain ChainReader::Read(const TrackedBatch& batch, const PlacedSample& sample) {
  const perfdata::Sample fields(*sample.raw->record);
  sample_ = &sample;
  context_ = &batch.contexts[sample.context];
  own_mappings_ = &MappingsOf(*context_, fields.record());
  own_address_ = fields.ip().value_or(0);
  chain_ = {static_cast<uint32_t>(places_.size()), 0, 0, ChainEnd::kWell};
  last_was_junk_ = false;
  if (const std::string_view chain = fields.Bytes(SampleField::kCallchain); !chain.empty()) {
    ReadAddresses(chain.substr(8), own_mappings_);
  }
  if (!batch.extras.empty()) {
    last_was_junk_ = false;
    ReadAddresses(batch.extras[sample.raw - batch.raw.samples.data()].user_chain, &context_->user);
  }
  if (chain_.count == chain_.kernel_count && fields.event().layout.Has(SampleField::kStackUser)) {
    Unwind(fields, batch.is_of_x86_64);
  }
  return chain_;
}

}  // namespace pmukit::ibs::internal
