#ifndef PMUKIT_IBS_STREAM_LACK_NOTES_H_
#define PMUKIT_IBS_STREAM_LACK_NOTES_H_

#include <cstdint>
#include <string>

#include "pmukit/common/access/attribution.h"
#include "pmukit/common/base/diagnostics.h"

namespace pmukit::ibs::internal {

// Why so many samples in a binary have no DWARF for their types, and what helps.
pmukit::internal::Diagnostic NoteOf(pmukit::internal::Lack lack, std::string binary,
                                    uint64_t samples);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_STREAM_LACK_NOTES_H_
