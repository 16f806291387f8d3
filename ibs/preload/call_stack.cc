#include "pmukit/ibs/preload/call_stack.h"

#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <utility>

#include "pmukit/ibs/preload/frame_rule.h"

extern "C" void* __libc_stack_end;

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
    for (; end_ < end; end_ += kPageBytes) [[unlikely]] {
      if (end - end_ > kUsualStackBytes || !IsReadable(end_)) return false;
    }
    return true;
  }

 private:
  static constexpr uint64_t kUsualStackBytes = 8 << 20;

  static uint64_t EndOfPage(uint64_t address) { return (address | (kPageBytes - 1)) + 1; }

  uint64_t end_;
};

[[gnu::no_sanitize_address]] uint64_t WordAt(uint64_t address) {
  return *std::bit_cast<const uint64_t*>(address);
}

bool GoToCaller(Frame& frame, CachedRule rule, StackBounds& bounds) {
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

void CallStack::Walk(Frame innermost) {
  if (const uint64_t now = unloads.load(kRelaxed); now != unloads_) {
    unloads_ = now;
    steps_ = {};
  }
  StackBounds bounds(innermost.stack_pointer);
  bool is_new = false;
  size_t depth = 0;
  for (Step& step : steps_) {
    if (step.return_address != innermost.return_address) [[unlikely]] {
      step = {innermost.return_address, std::bit_cast<uint64_t>(RuleAt(innermost.return_address))};
      is_new = true;
    }
    ++depth;
    if (!GoToCaller(innermost, std::bit_cast<CachedRule>(step.rule), bounds)) break;
  }
  if (std::exchange(depth_, depth) != depth || is_new) KeepDistinct();
}

void CallStack::KeepDistinct() {
  constexpr uint64_t kOdd = 0x9e3779b97f4a7c15;
  std::array<uint8_t, 256 + kMostFrames> seen = {};  // By a hash of the address: its place, from 1.
  uint64_t hash = unloads_ * kOdd;
  size_t size = 0;
  for (const Step& step : std::span(steps_).first(depth_)) {
    const uint64_t mixed = step.return_address * kOdd;
    uint8_t* place = &seen[mixed >> 56];
    while (*place != 0 && addresses_[*place - 1] != step.return_address) ++place;
    if (*place != 0) continue;
    addresses_[size++] = step.return_address;
    *place = size;
    hash = (std::rotl(hash, 29) * 5) ^ mixed;
  }
  size_ = size;
  hash_ = std::rotl(hash, 32) | uint64_t{1} << 63;
}

void ForgetCode() {
  for (CacheSet& set : cache) {
    for (std::atomic<CachedRule>& way : set) {
      if (way.load(kRelaxed).tag != 0) way.store({}, kRelaxed);
    }
  }
  ++unloads;
}

}  // namespace pmukit::ibs::internal::heap
