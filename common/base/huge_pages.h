#ifndef PMUKIT_COMMON_BASE_HUGE_PAGES_H_
#define PMUKIT_COMMON_BASE_HUGE_PAGES_H_

#include <sys/mman.h>

#include <cstddef>
#include <cstdint>
#include <new>

namespace pmukit::internal {

// Gives memory that is about to be written all its pages at once, for a fifth of what their faults
// would cost. Older kernels ignore it.
inline void Prefault(const void* memory, size_t bytes) {
  constexpr int kPopulate = 23;  // MADV_POPULATE_WRITE
  constexpr size_t kFewestBytes = 64 << 10;
  const auto start = reinterpret_cast<uintptr_t>(memory);
  if (bytes >= kFewestBytes) madvise(reinterpret_cast<void*>(start & ~4095), bytes, kPopulate);
}

// An allocator for large tables that are read at random. It asks Linux for huge pages, which save
// both page faults and TLB misses.
template <typename T>
struct HugePages {
  using value_type = T;

  T* allocate(size_t count) {
    void* const memory = ::operator new(count * sizeof(T), AlignmentOf(count));
    if (IsLarge(count)) madvise(memory, count * sizeof(T), MADV_HUGEPAGE);
    return static_cast<T*>(memory);
  }
  void deallocate(T* memory, size_t count) { ::operator delete(memory, AlignmentOf(count)); }

  friend bool operator==(HugePages, HugePages) = default;

 private:
  static constexpr size_t kPageBytes = 2 << 20;

  static bool IsLarge(size_t count) { return count * sizeof(T) >= kPageBytes; }
  static std::align_val_t AlignmentOf(size_t count) {
    return std::align_val_t{IsLarge(count) ? kPageBytes : alignof(std::max_align_t)};
  }
};

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_BASE_HUGE_PAGES_H_
