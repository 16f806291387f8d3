// Every operator new and delete. Those of the C++ library call malloc and free, which are logged,
// but an allocator such as jemalloc has its own.

#include <dlfcn.h>
#include <malloc.h>

#include <bit>
#include <cstddef>
#include <cstdlib>
#include <new>
#include <type_traits>

#include "pmukit/ibs/heap/format.h"
#include "pmukit/ibs/preload/call_stack.h"
#include "pmukit/ibs/preload/log_entry.h"
#include "pmukit/ibs/preload/next_function.h"

namespace pmukit::ibs::internal::heap {
namespace {

// A C program has no operators, though it may later load a C++ library, whose calls then come here.
void* FromMalloc(size_t size, const auto&... /*nothrow*/) { return malloc(size); }
void* FromMalloc(size_t size, std::align_val_t alignment, const auto&... /*nothrow*/) {
  return memalign(static_cast<size_t>(alignment), size);
}

// The C++ library of the code that called knows how to fail: by its handler, or its exception.
[[gnu::noinline]] void* OperatorOfCaller(const Frame& caller, const char* name) {
  Dl_info info = {};
  dladdr(std::bit_cast<void*>(caller.return_address), &info);
  for (const char* const path : {info.dli_fname, "libstdc++.so.6", "libc++.so.1"}) {
    void* const library =
        path != nullptr && *path != 0 ? dlopen(path, RTLD_LAZY | RTLD_NOLOAD) : nullptr;
    void* const found = library != nullptr ? dlsym(library, name) : nullptr;
    if (found != nullptr && !AreInOneLibrary(found, &next_function<"malloc">)) return found;
  }
  abort();
}

// An exception may pass through, so no LogEntry lives during the call.
template <SymbolName kName, typename... More>
[[gnu::always_inline]] inline void* New(size_t size, std::type_identity_t<More>... more) {
  using Operator = void*(size_t, More...);
  const NextFunction& next = NextOf<kName>();
  if (next.address != nullptr && !next.is_allocators) return Next<kName, Operator>()(size, more...);
  const Frame caller = CallerFrame();
  if (next.address == nullptr) {
    if (void* const object = FromMalloc(size, more...)) return object;
    return reinterpret_cast<Operator*>(OperatorOfCaller(caller, kName.text.data()))(size, more...);
  }
  LastObject() = nullptr;
  void* const object = Next<kName, Operator>()(size, more...);
  if (object != LastObject()) LogEntry().Begin(EventKind::kAllocate, object, size, caller);
  return object;
}

template <SymbolName kName, typename... More>
void Delete(void* object, std::type_identity_t<More>... more) {
  const NextFunction& next = NextOf<kName>();
  if (next.address == nullptr) return free(object);
  if (!next.is_allocators) return Next<kName, void(void*, More...)>()(object, more...);
  LogEntry entry;
  entry.End(EventKind::kFree, object, 0, entry.Time());
  Next<kName, void(void*, More...)>()(object, more...);
}

}  // namespace
}  // namespace pmukit::ibs::internal::heap

using pmukit::ibs::internal::heap::Delete;
using pmukit::ibs::internal::heap::New;
using Alignment = std::align_val_t;
using NoThrow = const std::nothrow_t&;

// NOLINTBEGIN(*-inconsistent-declaration-parameter-name)
PMUKIT_HOOK void* operator new(size_t size) { return New<"_Znwm">(size); }
PMUKIT_HOOK void* operator new(size_t size, NoThrow tag) noexcept {
  return New<"_ZnwmRKSt9nothrow_t", NoThrow>(size, tag);
}
PMUKIT_HOOK void* operator new(size_t size, Alignment alignment) {
  return New<"_ZnwmSt11align_val_t", Alignment>(size, alignment);
}
PMUKIT_HOOK void* operator new(size_t size, Alignment alignment, NoThrow tag) noexcept {
  return New<"_ZnwmSt11align_val_tRKSt9nothrow_t", Alignment, NoThrow>(size, alignment, tag);
}
PMUKIT_HOOK void* operator new[](size_t size) { return New<"_Znam">(size); }
PMUKIT_HOOK void* operator new[](size_t size, NoThrow tag) noexcept {
  return New<"_ZnamRKSt9nothrow_t", NoThrow>(size, tag);
}
PMUKIT_HOOK void* operator new[](size_t size, Alignment alignment) {
  return New<"_ZnamSt11align_val_t", Alignment>(size, alignment);
}
PMUKIT_HOOK void* operator new[](size_t size, Alignment alignment, NoThrow tag) noexcept {
  return New<"_ZnamSt11align_val_tRKSt9nothrow_t", Alignment, NoThrow>(size, alignment, tag);
}

PMUKIT_HOOK void operator delete(void* object) noexcept { Delete<"_ZdlPv">(object); }
PMUKIT_HOOK void operator delete(void* object, size_t size) noexcept {
  Delete<"_ZdlPvm", size_t>(object, size);
}
PMUKIT_HOOK void operator delete(void* object, NoThrow tag) noexcept {
  Delete<"_ZdlPvRKSt9nothrow_t", NoThrow>(object, tag);
}
PMUKIT_HOOK void operator delete(void* object, Alignment alignment) noexcept {
  Delete<"_ZdlPvSt11align_val_t", Alignment>(object, alignment);
}
PMUKIT_HOOK void operator delete(void* object, size_t size, Alignment alignment) noexcept {
  Delete<"_ZdlPvmSt11align_val_t", size_t, Alignment>(object, size, alignment);
}
PMUKIT_HOOK void operator delete(void* object, Alignment alignment, NoThrow tag) noexcept {
  Delete<"_ZdlPvSt11align_val_tRKSt9nothrow_t", Alignment, NoThrow>(object, alignment, tag);
}
PMUKIT_HOOK void operator delete[](void* object) noexcept { Delete<"_ZdaPv">(object); }
PMUKIT_HOOK void operator delete[](void* object, size_t size) noexcept {
  Delete<"_ZdaPvm", size_t>(object, size);
}
PMUKIT_HOOK void operator delete[](void* object, NoThrow tag) noexcept {
  Delete<"_ZdaPvRKSt9nothrow_t", NoThrow>(object, tag);
}
PMUKIT_HOOK void operator delete[](void* object, Alignment alignment) noexcept {
  Delete<"_ZdaPvSt11align_val_t", Alignment>(object, alignment);
}
PMUKIT_HOOK void operator delete[](void* object, size_t size, Alignment alignment) noexcept {
  Delete<"_ZdaPvmSt11align_val_t", size_t, Alignment>(object, size, alignment);
}
PMUKIT_HOOK void operator delete[](void* object, Alignment alignment, NoThrow tag) noexcept {
  Delete<"_ZdaPvSt11align_val_tRKSt9nothrow_t", Alignment, NoThrow>(object, alignment, tag);
}
// NOLINTEND(*-inconsistent-declaration-parameter-name)
