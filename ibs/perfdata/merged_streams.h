#ifndef PMUKIT_IBS_PERFDATA_MERGED_STREAMS_H_
#define PMUKIT_IBS_PERFDATA_MERGED_STREAMS_H_

#include <memory>
#include <string>
#include <vector>

#include "pmukit/ibs/perfdata/record_stream.h"

namespace pmukit::ibs::perfdata::internal {

// The records of all `parts` by time, and those of one time in the order of their parts. The parts
// have the same events, and the first gives the header. There is at least one.
std::unique_ptr<RecordStream> MergeByTime(std::string name,
                                          std::vector<std::unique_ptr<RecordStream>> parts);

}  // namespace pmukit::ibs::perfdata::internal

#endif  // PMUKIT_IBS_PERFDATA_MERGED_STREAMS_H_
