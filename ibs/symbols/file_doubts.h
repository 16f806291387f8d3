#ifndef PMUKIT_IBS_SYMBOLS_FILE_DOUBTS_H_
#define PMUKIT_IBS_SYMBOLS_FILE_DOUBTS_H_

#include <optional>
#include <string_view>

#include "pmukit/ibs/profile/binary.h"
#include "pmukit/ibs/symbols/name_warnings.h"

// Whether a file is the one that ran.
namespace pmukit::ibs::internal {

// Old captures pad a build id to 20 bytes with zeros.
bool SameBuild(std::string_view recorded, std::string_view found);

bool IsDeleted(const Binary& binary);
bool IsOfOtherHost(const Binary& binary);

// For a binary without a build id: why this machine's file at its path is, or may be, another.
std::optional<NameFault> DoubtAbout(const MappedBinary& mapped);

// perf reads build ids by path when the recording ends. By then an upgrade may have replaced the
// file, or a container may have gone, which leaves the host's file of that path. perf then notes
// and caches that file, and nothing tells this from a container that had the same build.
bool MayHaveIdOfOtherFile(const MappedBinary& mapped);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_SYMBOLS_FILE_DOUBTS_H_
