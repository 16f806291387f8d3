#ifndef PMUKIT_IBS_PRELOAD_NEXT_FUNCTION_H_
#define PMUKIT_IBS_PRELOAD_NEXT_FUNCTION_H_

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>

// Marks a function that takes the place of the program's.
#define PMUKIT_HOOK __attribute__((visibility("default")))

namespace pmukit::ibs::internal::heap {

template <size_t kSize>
struct SymbolName {
  // NOLINTNEXTLINE(*-explicit-*)
  constexpr SymbolName(const char (&name)[kSize]) { std::copy_n(name, kSize, text.data()); }

  std::array<char, kSize> text = {};
};

// The function that the program would have called without this library.
struct NextFunction {
  const NextFunction& Find(const char* name);

  std::atomic<bool> is_known = false;
  void* address = nullptr;  // Null if there is none.
  bool is_allocators = false;
};

template <SymbolName kName>
constinit NextFunction next_function;

// All are looked up as the library is loaded. Later, dlsym would spoil the program's dlerror, and
// might wait for a lock that another thread held during a fork.
template <SymbolName kName>
static const NextFunction& kFoundAtStart = next_function<kName>.Find(kName.text.data());

// Other libraries may call before this one's constructors have run.
template <SymbolName kName>
static const NextFunction& NextOf() {
  static_cast<void>(&kFoundAtStart<kName>);
  NextFunction& next = next_function<kName>;
  return next.is_known.load(std::memory_order_acquire) ? next : next.Find(kName.text.data());
}

template <SymbolName kName, typename Function>
static Function* Next() {
  return reinterpret_cast<Function*>(NextOf<kName>().address);
}

bool AreInOneLibrary(void* code, void* other);
// Whether the code is in the library that has the program's malloc.
inline bool IsInAllocator(void* code) {
  return AreInOneLibrary(code, next_function<"malloc">.address);
}

}  // namespace pmukit::ibs::internal::heap

#endif  // PMUKIT_IBS_PRELOAD_NEXT_FUNCTION_H_
