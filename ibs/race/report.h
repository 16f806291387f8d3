#ifndef PMUKIT_IBS_RACE_REPORT_H_
#define PMUKIT_IBS_RACE_REPORT_H_

#include <array>
#include <optional>
#include <span>
#include <string>

#include "pmukit/common/document/document.h"
#include "pmukit/ibs/race/race.h"

namespace pmukit::ibs::internal {

// What `ibs race` prints: the times, and then the `diff` of the recordings, if there is one.
pmukit::internal::Document DocumentOf(const std::array<std::string, 2>& commands,
                                      std::span<const Lap> laps,
                                      std::optional<pmukit::internal::Document> diff);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_RACE_REPORT_H_
