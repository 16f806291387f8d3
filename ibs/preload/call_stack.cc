#include "pmukit/ibs/preload/call_stack.h"

#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>

#include "pmukit/ibs/preload/frame_rule.h"

extern "C" void* __libc_stack_end;  // NOLINT(*-reserved-identifier, *-identifier-naming)

namespace pmukit::ibs::internal::heap {
namespace {

using enum FrameRule::Base;
constexpr auto kRelaxed = std::memory_order_relaxed;

// A rule and the high bits of its address are one word, so threads share the cache without locks.
constexpr int kSetBits = 13;
constexpr int kAddressBits = 47;
struct CachedRule {
  uint64_t end_words : 20;
  uint64_t saved_words : 8;
  uint64_t base : 2;
  uint64_t tag : kAddressBits - kSetBits;
};
using CacheSet = std::array<std::atomic<CachedRule>, 2>;

constinit std::array<CacheSet, 1 << kSetBits> cache = {};
constinit std::atomic<uint64_t> unloads = 0;

[[gnu::noinline]] CachedRule LearnRule(uint64_t address, CacheSet& set) {
  const FrameRule rule = FrameRuleAt(address);
  CachedRule cached = {};
  cached.end_words = rule.end / 8;
  cached.saved_words = -rule.saved_frame_pointer / 8;
  const bool fits = static_cast<int64_t>(cached.end_words) * 8 == rule.end &&
                    static_cast<int64_t>(cached.saved_words) * 8 == -rule.saved_frame_pointer;
  cached.base = static_cast<uint64_t>(fits ? rule.base : kNone);
  cached.tag = address >> kSetBits;
  set[1].store(set[0].exchange(cached, kRelaxed), kRelaxed);
  return cached;
}

CachedRule RuleAt(uint64_t address) {
  CacheSet& set = cache[address % cache.size()];
  for (const std::atomic<CachedRule>& way : set) {
    if (const CachedRule rule = way.load(kRelaxed); rule.tag == address >> kSetBits) return rule;
  }
  return LearnRule(address, set);
}

// The kernel reads the set of signals before it refuses the first argument.
[[gnu::noinline]] bool IsReadable(uint64_t address) {
  const int saved = errno;
  syscall(SYS_rt_sigprocmask, -1, address, nullptr, sizeof address);
  const bool is_readable = errno == EINVAL;
  errno = saved;
  return is_readable;
}

// Keeps a wrong rule, as at the top of a coroutine's stack, from crashing the program.
class StackBounds {
 public:
  explicit StackBounds(uint64_t stack_pointer) : end_(EndOfPage(stack_pointer - 8)) {
    // glibc keeps a thread's descriptor just above its stack.
    for (void* const top : {__libc_stack_end, __builtin_thread_pointer()}) {
      if (std::bit_cast<uint64_t>(top) - stack_pointer < kUsualStackBytes)
        end_ = EndOfPage(std::bit_cast<uint64_t>(top));
    }
  }

  // Whether all from the stack pointer up to `end` can be read.
  bool Reach(uint64_t end) {
    while (end_ < end && end - end_ < kUsualStackBytes && IsReadable(end_)) end_ += kPageBytes;
    return end <= end_;
  }

 private:
  static constexpr uint64_t kUsualStackBytes = 8 << 20;

  static uint64_t EndOfPage(uint64_t address) { return (address | (kPageBytes - 1)) + 1; }

  uint64_t end_;
};

[[gnu::no_sanitize_address]] uint64_t WordAt(uint64_t address) {
  return *std::bit_cast<const uint64_t*>(address);
}

bool GoToCaller(Frame& frame, StackBounds& bounds) {
  const CachedRule rule = RuleAt(frame.return_address);
  const auto base = static_cast<FrameRule::Base>(rule.base);
  if (base == kNone) return false;
  const uint64_t end = (base == kStackPointer ? frame.stack_pointer : frame.frame_pointer) +
                       (uint64_t{rule.end_words} * 8);
  const uint64_t saved = uint64_t{rule.saved_words} * 8;
  if (end < frame.stack_pointer + std::max<uint64_t>(saved, 8) || !bounds.Reach(end)) return false;
  frame = {WordAt(end - 8), end, saved != 0 ? WordAt(end - saved) : frame.frame_pointer};
  return frame.return_address != 0 && frame.return_address >> kAddressBits == 0;
}

}  // namespace

CallStack::CallStack(Frame innermost) {
  constexpr uint64_t kOdd = 0x9e3779b97f4a7c15;
  StackBounds bounds(innermost.stack_pointer);
  uint64_t mixed = unloads.load(kRelaxed) * kOdd;
  uint64_t seen = 0;  // A bit for each address, which spares most searches.
  uint64_t* next = addresses.data();
  size_t depth = 0;
  do {
    const uint64_t address = innermost.return_address;
    const uint64_t bit = uint64_t{1} << (address * kOdd >> 58);
    if ((seen & bit) != 0 && std::find(addresses.data(), next, address) != next) continue;
    seen |= bit;
    *next++ = address;
    mixed = std::rotl((mixed ^ address) * kOdd, 32);
  } while (++depth < kMostFrames && GoToCaller(innermost, bounds));
  size = next - addresses.data();
  hash = mixed | uint64_t{1} << 63;
}

void ForgetCode() {
  unloads.fetch_add(1, kRelaxed);
  for (CacheSet& set : cache) {
    for (std::atomic<CachedRule>& way : set) {
      if (way.load(kRelaxed).tag != 0) way.store({}, kRelaxed);
    }
  }
}

}  // namespace pmukit::ibs::internal::heap
