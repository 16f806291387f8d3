#include "pmukit/ibs/preload/next_function.h"

#include <dlfcn.h>

#include "pmukit/ibs/preload/log_entry.h"

namespace pmukit::ibs::internal::heap {

const NextFunction& NextFunction::Find(const char* name) {
  if (is_known) return *this;
  // After a failure dlsym calls these two, so they come before any other.
  if (this != &next_function<"free">) {
    NextOf<"free">();
    if (this != &next_function<"malloc">) NextOf<"malloc">();
  }
  const LogEntry unlogged;
  address = dlsym(RTLD_NEXT, name);
  if (address == nullptr) dlerror();  // The program is not to see it.
  is_allocators = IsInAllocator(address);
  is_known = true;
  return *this;
}

bool AreInOneLibrary(void* code, void* other) {
  dl_find_object first;
  dl_find_object second;
  return _dl_find_object(code, &first) == 0 && _dl_find_object(other, &second) == 0 &&
         first.dlfo_link_map == second.dlfo_link_map;
}

}  // namespace pmukit::ibs::internal::heap
