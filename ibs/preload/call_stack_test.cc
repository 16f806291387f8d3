#include "pmukit/ibs/preload/call_stack.h"

#include <alloca.h>
#include <execinfo.h>
#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>
#include <thread>
#include <vector>

#include "gtest/gtest.h"

namespace pmukit::ibs::internal::heap {
namespace {

// Compares with libgcc's unwinder, and returns the hash.
[[gnu::noinline]] uint64_t Check() {
  std::array<void*, kMostFrames + 8> frames;
  const auto end = frames.begin() + backtrace(frames.data(), frames.size());
  std::vector<uint64_t> expected;
  const auto first = std::find(frames.begin(), end, __builtin_return_address(0));
  for (auto frame = first; frame != end && frame != first + kMostFrames; ++frame) {
    const auto address = std::bit_cast<uint64_t>(*frame);
    if (std::ranges::count(expected, address) == 0) expected.push_back(address);
  }
  static CallStack stack = {};
  stack.Walk(CallerFrame());
  EXPECT_EQ(std::vector(stack.addresses().begin(), stack.addresses().end()), expected);
  return stack.hash();
}

// Its frames have a frame pointer, and may be larger than a page.
[[gnu::noinline]] uint64_t Recurse(int depth) {
  *static_cast<volatile char*>(alloca(1 + (depth * 1000))) = 0;
  const volatile uint64_t hash = depth == 0 ? Check() : Recurse(depth - 1);
  return hash;
}

TEST(CallStackTest, AgreesWithLibgccThroughLibcThreadsAndRecursion) {
  std::array numbers = {3, 1, 2, 5, 4};
  qsort(numbers.data(), numbers.size(), sizeof(int), [](const void*, const void*) {
    Recurse(2);
    return 0;
  });
  std::thread(Recurse, 100).join();
}

TEST(CallStackTest, HashesChangeWithTheCallersAndWhenCodeIsUnloaded) {
  std::vector<uint64_t> hashes;
  for (const int depth : std::vector{1, 5, 0, 1}) {
    if (hashes.size() == 3) ForgetCode();
    hashes.push_back(Recurse(depth));
  }
  EXPECT_EQ(hashes[0], hashes[1]);
  EXPECT_NE(hashes[0], hashes[2]);
  EXPECT_NE(hashes[0], hashes[3]);
}

TEST(CallStackTest, EndsAtMemoryThatCannotBeRead) {
  auto* const pages = static_cast<char*>(
      mmap(nullptr, 2 * kPageBytes, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  ASSERT_EQ(mprotect(pages + kPageBytes, kPageBytes, PROT_NONE), 0);
  Frame frame = CallerFrame();
  frame.stack_pointer = frame.frame_pointer = std::bit_cast<uint64_t>(pages + kPageBytes);
  CallStack stack = {};
  stack.Walk(frame);
  EXPECT_EQ(stack.addresses().size(), 1);
}

}  // namespace
}  // namespace pmukit::ibs::internal::heap
