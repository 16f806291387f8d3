#include "pmukit/ebb/refusal.h"

#include "absl/strings/str_cat.h"
#include "pmukit/common/registers/codec.h"
#include "pmukit/common/text/numbers.h"
#include "pmukit/ebb/event_fields.h"
#include "pmukit/ebb/family.h"

namespace pmukit::ebb {

using pmukit::internal::Hex;

std::string internal::Reason(Refusal::Rule rule, Cpu cpu, Event event, const std::string& other) {
  using enum Refusal::Rule;
  const auto differs = [&](std::string_view setting) {
    return absl::StrCat("differs from ", other, " in ", setting, ", which the counters share");
  };
  const int pmc = PmcOf(event);
  switch (rule) {
    case kUnknownBits:
      return absl::StrCat("sets bits ",
                          pmukit::internal::DescribeBits(event.code & ~KnownCodeBits(cpu)),
                          ", which ", NameOf(cpu), " does not know");
    case kNoSuchCounter:
      return absl::StrCat("names PMC", pmc, " in bits 19:16, but there are only six counters");
    case kFixedCounter:
      return absl::StrCat("names PMC", pmc, ", which counts only ",
                          Hex(pmc == 5 ? kPmc5Code : kPmc6Code));
    case kEbbNeedsCounter:
      return "names no counter in bits 19:16, as an EBB event must";
    case kBhrbNeedsEbb:
      return "asks for branch history (bit 62), which needs the EBB bit (63)";
    case kReservedSampling:
      return "has a reserved sampling mode (bits 28:24)";
    case kReservedThreshold:
      return "has the reserved threshold start or stop event 15 (bits 39:32)";
    case kThresholdMantissa:
      return "has a threshold exponent (bits 49:47), so its mantissa (bits 46:40) must be at least "
             "32";
    case kCacheSelect:
      return "is an L2 or L3 event, so its cache select (bits 22:20) must be 0";
    case kCounterTaken:
      return absl::StrCat("needs PMC", pmc, ", which ", other, " has");
    case kTooManyEvents:
      return "is the fifth for the four programmable counters";
    case kCacheEventNeedsPmc4:
      return "is an L2 or L3 event, and the first of those must be on PMC4";
    case kEbbDiffers:
      return differs("the EBB bit (63)");
    case kL1QualifierDiffers:
      return differs("the L1 qualifier (bits 21:20)");
    case kCacheEventDiffers:
      return differs(cpu == Cpu::kPower9 ? "the selector of L2 and L3 events (bits 7:0)"
                                         : "the group of L2 and L3 events (bits 44:40)");
    case kSamplingDiffers:
      return differs("the sampling mode (bits 28:24)");
    case kThresholdDiffers:
      return differs(cpu == Cpu::kPower10 ? "the threshold (bits 39:29 and config1)"
                                          : "the threshold (bits 49:29)");
    case kFabricMatchDiffers:
      return differs("the fabric match (bits 39:32)");
    case kRadixScopeDiffers:
      return differs("the radix scope (bit 9)");
    case kBhrbFilterDiffers:
      return differs("the branch filter (bits 61:60)");
  }
  return "";
}

std::string ToString(Event event) {
  return event.config1 == 0 ? Hex(event.code) : absl::StrCat(Hex(event.code), "/", event.config1);
}

absl::Status ToStatus(const Refusal& refusal, Cpu cpu, std::span<const Event> events) {
  const auto name = [&](int index) {
    return absl::StrCat("event ", index + 1, " (", ToString(events[index]), ")");
  };
  return absl::InvalidArgumentError(absl::StrCat(
      name(refusal.event), " ",
      internal::Reason(refusal.rule, cpu, events[refusal.event], name(refusal.other))));
}

}  // namespace pmukit::ebb
