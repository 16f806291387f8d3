#ifndef PMUKIT_IBS_SHARING_SHARING_H_
#define PMUKIT_IBS_SHARING_SHARING_H_

#include <cstdint>
#include <vector>

#include "pmukit/ibs/profile/data_site.h"
#include "pmukit/ibs/profile/site.h"
#include "pmukit/ibs/profile/views.h"

namespace pmukit::ibs {

// What one instruction of one thread did at one offset.
struct LineAccess {
  DataNames data() const { return internal::NamesOf(data_site); }  // They need OpenFileSymbols.

  int offset;
  int bytes;  // 0 if not known.
  const Thread* thread;
  const Site* site;  // Its address is the one in this thread's process.
  uint64_t loads;
  uint64_t stores;  // Locked accesses included.
  uint64_t hits_modified;
  bool is_locked = false;  // Some of them were.
  const internal::DataSite* data_site = nullptr;
};

// A cache line that some load took from another core's modified copy, or in which two threads made
// locked accesses to the same bytes. By a clock it is one that threads used at once, of which one
// wrote, and `hits_modified` counts the samples that waited for it.
struct ContendedLine {
  // With true sharing, most such loads read bytes that another thread writes; with false sharing,
  // they do not. It is unknown if the samples do not show the other side.
  enum class Sharing : uint8_t { kUnknown, kFalse, kTrue };

  // -1 for the kernel's memory. If processes share the line, these two are of the first that met
  // it.
  int32_t pid = 0;
  uint64_t address = 0;
  Sharing sharing = Sharing::kUnknown;
  uint64_t hits_modified = 0;
  std::vector<LineAccess> accesses = {};  // By offset, then by thread.
  // From Zen 4, a load from the core's own L3 can be a HITM though no other core is involved. If
  // all are such, and no two threads lock the same bytes, `sharing` says only how the line is
  // shared if it is.
  bool has_weak_evidence = false;
};

namespace internal {

// These take all the accesses to one line.
ContendedLine::Sharing Judge(const std::vector<LineAccess>& accesses);
bool ThreadsLockSameBytes(const std::vector<LineAccess>& accesses);

}  // namespace internal
}  // namespace pmukit::ibs

#endif  // PMUKIT_IBS_SHARING_SHARING_H_
