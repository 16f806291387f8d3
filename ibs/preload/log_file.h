#ifndef PMUKIT_IBS_PRELOAD_LOG_FILE_H_
#define PMUKIT_IBS_PRELOAD_LOG_FILE_H_

#include <cstddef>
#include <cstdint>
#include <ctime>

#include "pmukit/ibs/heap/format.h"

// The one log that all processes of a recording write. Any thread may use it once it is open.
// Nothing here allocates, or lets a thread be cancelled, but it may change errno.
namespace pmukit::ibs::internal::heap {

inline uint64_t Now() {
  timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (static_cast<uint64_t>(now.tv_sec) * 1'000'000'000) + now.tv_nsec;
}

// It makes the log if there is none, or only an empty file. It leaves any other file alone.
bool OpenLog(const char* path);
// Empty if none was given.
const char* LogPath();

// A new stream's buffer, or null. A forked child does not inherit it.
Block* MapBuffer(uint64_t first_time);
// Copies the buffer's events to a new block, and empties it. `next_copy` starts at 0.
bool CopyOut(Block& buffer, uint64_t& next_copy);
// Tells readers that this process logs no more.
void LogStop(uint64_t time);

// Zeros, which are zeros again in a forked child, or null.
void* MapForThisProcess(size_t size);

}  // namespace pmukit::ibs::internal::heap

#endif  // PMUKIT_IBS_PRELOAD_LOG_FILE_H_
