#include "pmukit/ibs/family.h"

#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/registers/lookup.h"
#include "pmukit/ibs/registers.h"

namespace pmukit::ibs {
namespace {

constexpr GenerationName kGenerations[] = {
    {"fam10h", "Family 10h, from revision C"},
    {"fam12h", "Family 12h"},
    {"fam14h", "Family 14h"},
    {"fam15h", "Family 15h, models 00-0F"},
    {"fam15h-10h", "Family 15h, models 10-1F"},
    {"fam16h", "Family 16h"},
    {"fam15h-30h", "Family 15h, models 20-5F"},
    {"fam15h-60h", "Family 15h, models from 60"},
    {"zen", "Family 17h, models 00-2F and 50-5F; Hygon family 18h", "zen1"},
    {"zen2", "Family 17h, other models", "rome"},
    {"zen3", "Family 19h, models 00-0F, with their errata", "milan"},
    {"zen3-ryzen", "Family 19h, models 20-5F"},
    {"zen4", "Family 19h, other models", "genoa"},
    {"zen5", "Family 1Ah, models other than Zen 6's", "turin"},
    {"zen6", "Family 1Ah, models 50-5F, 80-AF, C0-CF and D8-EF; later families"},
};
static_assert(std::size(kGenerations) == static_cast<size_t>(Generation::kZen6) + 1);

constexpr Register kRegisters[] = {
    internal::kCaps.description(),         internal::kFetchCtl.description(),
    internal::kFetchLinAd.description(),   internal::kFetchPhysAd.description(),
    internal::kOpCtl.description(),        internal::kOpRip.description(),
    internal::kOpData.description(),       internal::kOpData2.description(),
    internal::kOpData3.description(),      internal::kDcLinAd.description(),
    internal::kDcPhysAd.description(),     internal::kCtl.description(),
    internal::kBrTarget.description(),     internal::kFetchExtdCtl.description(),
    internal::kOpData4.description(),      internal::kOpCtl2.description(),
    internal::kFetchCtl2.description(),    internal::kOpConfig1.description(),
    internal::kFetchConfig1.description(), internal::kConfig2.description(),
};

constexpr RegisterFamily kFamily = {"ibs", kGenerations, static_cast<int>(Generation::kZen4),
                                    kRegisters};

}  // namespace

const RegisterFamily& Family() { return kFamily; }

std::string_view NameOf(Generation generation) {
  return kGenerations[static_cast<size_t>(generation)].name;
}

absl::StatusOr<Generation> ParseGeneration(std::string_view name) {
  PMUKIT_ASSIGN_OR_RETURN(const int number, FindGeneration(kFamily, name));
  return static_cast<Generation>(number);
}

}  // namespace pmukit::ibs
