// The C library's ways to get and give back memory.

#include <dlfcn.h>
#include <malloc.h>
#include <sys/mman.h>

#include <bit>
#include <cstdarg>
#include <cstdint>
#include <cstdlib>

#include "pmukit/ibs/heap/format.h"
#include "pmukit/ibs/preload/call_stack.h"
#include "pmukit/ibs/preload/log_entry.h"
#include "pmukit/ibs/preload/next_function.h"

namespace pmukit::ibs::internal::heap {
namespace {

using enum EventKind;

template <SymbolName kName, typename... Arguments>
void* Allocate(const Frame& caller, size_t size, Arguments... arguments) {
  LogEntry entry;
  void* const object = Next<kName, void*(Arguments...)>()(arguments...);
  entry.Begin(kAllocate, object, size, caller);
  return object;
}

// What jemalloc maps is no object, but the room for many.
bool MapsForProgram(const Frame& caller) {
  return !IsInAllocator(std::bit_cast<void*>(caller.return_address));
}

template <SymbolName kName>
void* Map(const Frame& caller, void* wanted, size_t size, auto... more) {
  LogEntry entry;
  void* const object =
      Next<kName, void*(void*, size_t, decltype(more)...)>()(wanted, size, more...);
  if (object != MAP_FAILED && MapsForProgram(caller)) entry.Begin(kMap, object, size, caller);
  return object;
}

}  // namespace

// NOLINTBEGIN(*-inconsistent-declaration-parameter-name)
extern "C" {

PMUKIT_HOOK void* malloc(size_t size) noexcept {
  return Allocate<"malloc">(CallerFrame(), size, size);
}
PMUKIT_HOOK void* valloc(size_t size) noexcept {
  return Allocate<"valloc">(CallerFrame(), size, size);
}
PMUKIT_HOOK void* pvalloc(size_t size) noexcept {
  return Allocate<"pvalloc">(CallerFrame(), (size + kPageBytes - 1) / kPageBytes * kPageBytes,
                             size);
}
PMUKIT_HOOK void* memalign(size_t alignment, size_t size) noexcept {
  return Allocate<"memalign">(CallerFrame(), size, alignment, size);
}
PMUKIT_HOOK void* aligned_alloc(size_t alignment, size_t size) noexcept {
  return Allocate<"aligned_alloc">(CallerFrame(), size, alignment, size);
}

PMUKIT_HOOK int posix_memalign(void** object, size_t alignment, size_t size) noexcept {
  LogEntry entry;
  const int error = Next<"posix_memalign", int(void**, size_t, size_t)>()(object, alignment, size);
  if (error == 0) entry.Begin(kAllocate, *object, size, CallerFrame());
  return error;
}

PMUKIT_HOOK void* calloc(size_t count, size_t size) noexcept {
  LogEntry entry;
  const uint64_t started = entry.Time();
  void* const object = Next<"calloc", void*(size_t, size_t)>()(count, size);
  entry.Begin(kAllocate, object, count * size, CallerFrame(), started);
  return object;
}

// glibc's reallocarray calls this one.
PMUKIT_HOOK void* realloc(void* old, size_t size) noexcept {
  LogEntry entry;
  const uint64_t started = entry.Time();
  void* const object = Next<"realloc", void*(void*, size_t)>()(old, size);
  if (object != nullptr || size == 0) entry.End(kFree, old, 0, started);
  entry.Begin(kAllocate, object, size, CallerFrame(), started);
  return object;
}

PMUKIT_HOOK void free(void* object) noexcept {
  if (object != nullptr) {
    LogEntry entry;
    entry.End(kFree, object, 0, entry.Time());
  }
  Next<"free", void(void*)>()(object);
}

PMUKIT_HOOK void* mmap(void* wanted, size_t size, int access, int flags, int file,
                       off_t offset) noexcept {
  return Map<"mmap">(CallerFrame(), wanted, size, access, flags, file, offset);
}
PMUKIT_HOOK void* mmap64(void* wanted, size_t size, int access, int flags, int file,
                         off64_t offset) noexcept {
  return Map<"mmap64">(CallerFrame(), wanted, size, access, flags, file, offset);
}

PMUKIT_HOOK int munmap(void* object, size_t size) noexcept {
  LogEntry entry;
  const uint64_t started = entry.Time();
  const int result = Next<"munmap", int(void*, size_t)>()(object, size);
  if (result == 0) entry.End(kUnmap, object, size, started);
  return result;
}

PMUKIT_HOOK void* mremap(void* old, size_t old_size, size_t size, int flags, ...) noexcept {
  va_list more;
  va_start(more, flags);
  void* const wanted =
      (flags & (MREMAP_FIXED | MREMAP_DONTUNMAP)) != 0 ? va_arg(more, void*) : nullptr;
  va_end(more);
  LogEntry entry;
  const uint64_t started = entry.Time();
  void* const object =
      Next<"mremap", void*(void*, size_t, size_t, int, ...)>()(old, old_size, size, flags, wanted);
  if (object == MAP_FAILED) return object;
  if ((flags & MREMAP_DONTUNMAP) == 0) entry.End(kUnmap, old, old_size, started);
  if (MapsForProgram(CallerFrame())) entry.Begin(kMap, object, size, CallerFrame());
  return object;
}

PMUKIT_HOOK int dlclose(void* library) noexcept {
  const int result = Next<"dlclose", int(void*)>()(library);
  ForgetCode();
  return result;
}

// AddressSanitizer would otherwise refuse to run behind a preloaded library.
PMUKIT_HOOK const char* __asan_default_options() { return "verify_asan_link_order=0"; }

}  // extern "C"
// NOLINTEND(*-inconsistent-declaration-parameter-name)

}  // namespace pmukit::ibs::internal::heap
