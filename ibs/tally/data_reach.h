#ifndef PMUKIT_IBS_TALLY_DATA_REACH_H_
#define PMUKIT_IBS_TALLY_DATA_REACH_H_

#include <vector>

#include "pmukit/ibs/perfdata/header.h"
#include "pmukit/ibs/profile/query.h"

namespace pmukit::ibs::internal {

// Or else no sample says more than where it fell. Its data is then that of its instruction, which a
// listing finds for the few functions that it shows, far sooner than an analysis would for all.
bool TellsOfData(const perfdata::Header& header);

// The queries for such a capture.
std::vector<Query> WithoutData(std::vector<Query> queries);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_TALLY_DATA_REACH_H_
