// A program for the tests of `record --heap`, which build it. Each of its writes to an object is a
// page fault, and it prints the line that allocated the object, and how many they were.

#include <malloc.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <memory>
#include <new>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

constexpr size_t kPage = 4096;

extern "C" [[gnu::noinline]] void Touch(void* object, size_t pages, int line) {
  char* const first = static_cast<char*>(object) + (-reinterpret_cast<uintptr_t>(object) % kPage);
  madvise(first, pages * kPage, MADV_DONTNEED);
  for (size_t i = 0; i < pages; ++i) static_cast<volatile char*>(first)[i * kPage] = 0;
  char text[32];  // dprintf would allocate.
  if (write(STDOUT_FILENO, text, snprintf(text, sizeof text, "%d %zu\n", line, pages)) < 0) abort();
}

// Enough for so many whole pages.
constexpr size_t Room(size_t pages) { return (pages + 1) * kPage; }

template <typename T>
T* Used(T* object, size_t pages, int line = __builtin_LINE()) {
  Touch(object, pages, line);
  return object;
}

[[gnu::noinline]] void Reuse() {
  for (int i = 0; i < 50; ++i) {
    free(Used(malloc(Room(3)), 3));
    free(Used(malloc(Room(3)), 2));
    delete[] Used(new char[Room(100)], 5);
    for (int j = 0; j < 500; ++j) {
      void* volatile unsampled = malloc(24);
      free(unsampled);
    }
  }
}

[[gnu::noinline]] void Threads() {
  std::vector<std::thread> threads(4);
  for (std::thread& thread : threads) thread = std::thread(Reuse);
  for (std::thread& thread : threads) thread.join();
}

[[gnu::always_inline]] inline void* Checked(size_t size) {
  void* const object = malloc(size);
  if (object == nullptr) abort();
  return object;
}

struct alignas(kPage) Aligned {
  char bytes[Room(2)];
};
struct Big {
  char bytes[Room(2)];
};

[[gnu::noinline]] void Families() {
  free(Used(calloc(2, Room(2)), 4));
  void* const grown = Used(malloc(Room(1)), 1);
  if (realloc(grown, PTRDIFF_MAX) == nullptr) Touch(grown, 1, __LINE__ - 1);
  free(Used(realloc(grown, Room(300)), 7));
  free(Used(reallocarray(nullptr, 2, Room(1)), 3));
  free(Used(aligned_alloc(kPage, Room(2)), 2));
  free(Used(memalign(64, Room(2)), 2));
  free(Used(valloc(Room(2)), 2));
  if (void* one = nullptr; posix_memalign(&one, 64, Room(2)) == 0) free(Used(one, 2));
  free(Used(Checked(Room(6)), 6));
  delete Used(new Aligned, 2);
  delete Used(new (std::nothrow) Big, 2);
  Used(std::make_shared<Big>().get(), 2);
  std::string text(Room(2), 'a');
  Touch(text.data(), 2, __LINE__ - 1);
  std::vector<double> numbers(Room(2));
  Touch(numbers.data(), 9, __LINE__ - 1);
  std::map<int, Big> tree;
  Used(&tree[1], 2);
  std::vector<Big> list;
  for (int i = 0; i < 9; ++i) Used(&list.emplace_back(), 2);
}

[[gnu::noinline]] void Mappings() {
  constexpr int kAccess = PROT_READ | PROT_WRITE;
  constexpr int kFlags = MAP_PRIVATE | MAP_ANONYMOUS;
  char* const all = static_cast<char*>(Used(mmap(nullptr, Room(8), kAccess, kFlags, -1, 0), 9));
  munmap(all + (3 * kPage), 2 * kPage);
  Touch(all + (5 * kPage), 4, __LINE__ - 2);
  Used(mmap(all + kPage, kPage, kAccess, kFlags | MAP_FIXED, -1, 0), 1);
  Touch(all, 1, __LINE__ - 4);
  Used(mremap(all + (5 * kPage), 4 * kPage, Room(40), MREMAP_MAYMOVE), 41);
}

// The child keeps an object that its parent frees, and both then use the same new addresses.
[[gnu::noinline]] void Fork(char* program) {
  void* const inherited = Used(malloc(Room(4)), 4);
  if (fork() != 0) {
    free(inherited);
    free(Used(malloc(Room(4)), 3));
    wait(nullptr);
    return;
  }
  usleep(50'000);
  Touch(inherited, 4, __LINE__ - 8);
  free(inherited);
  free(Used(malloc(Room(4)), 2));
  char* const no_environment[] = {nullptr};
  execle(program, program, "families", nullptr, no_environment);
}

int main(int count, char** words) {
  for (const std::string_view word : std::vector(words + 1, words + count)) {
    if (word == "threads") Threads();
    if (word == "families") Families();
    if (word == "mappings") Mappings();
    if (word == "fork") Fork(words[0]);
    if (word == "close") closefrom(STDERR_FILENO + 1);
    if (word == "kill") raise(SIGKILL);
  }
}
