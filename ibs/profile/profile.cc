#include "pmukit/ibs/profile/profile.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

namespace pmukit::ibs {

uint64_t Profile::lost() const {
  uint64_t lost = 0;
  for (const internal::Origin& origin : origins()) lost += origin.gaps.lost;
  return lost;
}

std::string Profile::WhyNoSamples() const {
  uint64_t samples = 0;
  for (const internal::Origin& origin : origins()) samples += origin.samples;
  return samples_by_event().empty() ? internal::WhyNonePassed(samples) : "";
}

pmukit::internal::Diagnostics Profile::diagnostics() const {
  pmukit::internal::Diagnostics all = sums_.diagnostics;
  for (const ViewResult& result : results()) {
    const std::vector<std::string> others = result.OtherEvents();
    if (others.empty()) continue;
    all.Add(pmukit::internal::Diagnostic::Note(absl::StrCat(
        "the ", NameOf(result.query().view), " view is of the event ", result.event().name,
        " alone; --event picks another: ", absl::StrJoin(others, ", "))));
  }
  return all;
}

const internal::TypeUses& Profile::TypeUsesOf(const ViewResult& result) const {
  static const internal::TypeUses& kNone = *new internal::TypeUses();
  const auto found = sums_.type_uses.find(result.event().id);
  return found != sums_.type_uses.end() ? found->second : kNone;
}

std::string internal::WhyNonePassed(uint64_t samples) {
  return samples == 0 ? "there are no samples"
                      : absl::StrCat("of ", samples, " samples, none passes the filters");
}

}  // namespace pmukit::ibs
