#ifndef PMUKIT_IBS_PRELOAD_LOG_ENTRY_H_
#define PMUKIT_IBS_PRELOAD_LOG_ENTRY_H_

#include <cstddef>
#include <cstdint>

#include "pmukit/ibs/heap/format.h"
#include "pmukit/ibs/preload/call_stack.h"

namespace pmukit::ibs::internal::heap {

struct Stream;

// Logs one call of the program's. While it lives, the thread has a stream to itself, and logs no
// other call: not the allocator's own, nor a signal handler's. It keeps errno as it is.
//
// An object's life starts after the allocator has given it, and ends before the allocator is told,
// so two lives of one address never overlap.
class LogEntry {
 public:
  LogEntry();
  ~LogEntry();
  LogEntry(const LogEntry&) = delete;
  LogEntry& operator=(const LogEntry&) = delete;

  // The time, or 0 if nothing is logged.
  uint64_t Time() const;

  // `started` is the time before a call that fills the object, as calloc does.
  void Begin(EventKind kind, const void* object, size_t size, const Frame& caller,
             uint64_t started = 0);
  void End(EventKind kind, const void* object, size_t size, uint64_t time);

 private:
  bool MakeRoom(uint64_t time);
  void Commit();

  Stream* stream_ = nullptr;
};

// The last object whose beginning this thread has logged.
const void*& LastObject();

// Opens the log that the environment names, unless that has been tried.
void StartLogging();

}  // namespace pmukit::ibs::internal::heap

#endif  // PMUKIT_IBS_PRELOAD_LOG_ENTRY_H_
