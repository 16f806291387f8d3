#include "pmukit/ebb/generic_events.h"

#include <algorithm>
#include <array>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "pmukit/common/text/names.h"

namespace pmukit::ebb::internal {
namespace {

using pmukit::internal::SameName;

// The codes are those of Linux 6.12's drivers, for POWER10 from its second revision on. There the
// driver starts cycles and instructions from their alternatives on PMC6 and PMC5.
// clang-format off
constexpr GenericEvent kGenericEvents[] = {
    {.name = "cycles", .power8 = 0x1e, .power9 = 0x1e, .power10 = 0x1e,
     .description = "Cycles"},
    {.name = "instructions", .power8 = 0x2, .power9 = 0x2, .power10 = 0x2,
     .description = "Completed instructions"},
    {.name = "branch-instructions", .power8 = 0x10068, .power9 = 0x4d05e, .power10 = 0x2f04a,
     .description = "Branches"},
    {.name = "branch-misses", .power8 = 0x400f6, .power9 = 0x400f6, .power10 = 0x3e098,
     .description = "Mispredicted branches"},
    {.name = "cache-references", .power8 = 0x100ee, .power9 = 0x100fc, .power10 = 0x100fc,
     .description = "Loads that looked in L1"},
    {.name = "cache-misses", .power8 = 0x3e054, .power9 = 0x2c04e, .power10 = 0x400f0,
     .description = "Loads that missed L1"},
    {.name = "stalled-cycles-frontend", .power8 = 0x100f8, .power9 = 0x100f8,
     .description = "Cycles with no instruction in flight"},
    {.name = "stalled-cycles-backend", .power8 = 0x4000a, .power9 = 0x1e054,
     .description = "Cycles in which completion stalled"},
    {.name = "L1-dcache-loads", .power8 = 0x100ee, .power9 = 0x100fc, .power10 = 0x100fc,
     .description = "Loads that looked in L1"},
    {.name = "L1-dcache-load-misses", .power8 = 0x3e054, .power9 = 0x2c04e, .power10 = 0x3e054,
     .description = "Loads that missed L1"},
    {.name = "L1-dcache-store-misses", .power8 = 0x300f0, .power9 = 0x300f0, .power10 = 0x300f0,
     .description = "Stores that missed L1"},
    {.name = "L1-dcache-prefetches", .power8 = 0xd8b8, .power9 = 0x20054, .power10 = 0x1002c,
     .description = "Data prefetches for L1"},
    {.name = "L1-icache-loads", .power8 = 0x4080, .power9 = 0x4080, .power10 = 0x4080,
     .description = "Fetches that hit L1"},
    {.name = "L1-icache-load-misses", .power8 = 0x200fd, .power9 = 0x200fd, .power10 = 0x200fc,
     .description = "Fetches that missed L1"},
    {.name = "L1-icache-prefetches", .power8 = 0x408e, .power9 = 0x488c, .power10 = 0x40a0,
     .description = "Instruction prefetches for L1"},
    {.name = "LLC-loads", .power8 = 0x4c042, .power9 = 0x4c042, .power10 = 0x1340000001c040,
     .description = "Loads served by L3"},
    {.name = "LLC-load-misses", .power8 = 0x300fe, .power9 = 0x300fe, .power10 = 0x300fe,
     .description = "Loads that missed L3"},
    {.name = "LLC-stores", .power8 = 0x17080, .power10 = 0x10000046080,
     .description = "Stores that reached L2"},
    {.name = "LLC-store-misses", .power8 = 0x17082, .power10 = 0x26880,
     .description = "Stores that missed L2"},
    {.name = "LLC-prefetches", .power8 = 0x4e052, .power9 = 0x4e052, .power10 = 0x100000016080,
     .description = "Prefetches for L3"},
    {.name = "dTLB-load-misses", .power8 = 0x300fc, .power9 = 0x300fc, .power10 = 0x300fc,
     .description = "Data TLB misses"},
    {.name = "iTLB-load-misses", .power8 = 0x400fc, .power9 = 0x400fc, .power10 = 0x400fc,
     .description = "Instruction TLB misses"},
    {.name = "branch-loads", .power8 = 0x10068, .power9 = 0x4d05e, .power10 = 0x4d05e,
     .description = "Branches"},
    {.name = "branch-load-misses", .power8 = 0x400f6, .power9 = 0x400f6, .power10 = 0x400f6,
     .description = "Mispredicted branches"},
    {.name = "mem-loads", .power9 = 0x34340401e0, .power10 = 0x35340401e0,
     .description = "Sampled loads"},
    {.name = "mem-stores", .power9 = 0x343c0401e0, .power10 = 0x353c0401e0,
     .description = "Sampled stores"},
    {.name = "mem_access", .power8 = 0x10401e0,
     .description = "Sampled loads and stores"},
};
// clang-format on

// A word, and then the others that perf takes for it.
using Spellings = std::array<std::string_view, 5>;

constexpr Spellings kWholeNames[] = {
    {"cycles", "cpu-cycles"},
    {"branch-instructions", "branches"},
    {"stalled-cycles-frontend", "idle-cycles-frontend"},
    {"stalled-cycles-backend", "idle-cycles-backend"},
    {"bus-cycles"},
    {"ref-cycles"},
};

// perf also takes "L2" for the last level, but on a POWER that would count L3.
constexpr Spellings kCaches[] = {
    {"L1-dcache", "l1d", "L1-data"},
    {"L1-icache", "l1i", "L1-instruction"},
    {"LLC"},
    {"dTLB", "Data-TLB"},
    {"iTLB", "Instruction-TLB"},
    {"branch", "branches", "bpu", "btb", "bpc"},
    {"node"},
};
// The first goes before "-misses", and the second stands alone. Loads are the default.
constexpr Spellings kOperations[] = {
    {"load", "loads", "read"},
    {"store", "stores", "write"},
    {"prefetch", "prefetches", "speculative-read", "speculative-load"},
};
constexpr Spellings kMisses = {"misses", "miss"};
constexpr Spellings kAccesses = {"refs", "reference", "ops", "access"};

bool IsOneOf(const Spellings& spellings, std::string_view text) {
  return std::ranges::any_of(
      spellings, [&](std::string_view word) { return !word.empty() && SameName(word, text); });
}

// Removes the longest run of leading `words` that is one of the spellings, if there is any.
bool Consume(const Spellings& spellings, std::span<const std::string_view>& words) {
  for (size_t count = std::min<size_t>(words.size(), 2); count > 0; --count) {
    if (!IsOneOf(spellings, absl::StrJoin(words.first(count), "-"))) continue;
    words = words.subspan(count);
    return true;
  }
  return false;
}

// Null if the words start with none of the choices.
const Spellings* ConsumeAny(std::span<const Spellings> choices,
                            std::span<const std::string_view>& words) {
  for (const Spellings& choice : choices) {
    if (Consume(choice, words)) return &choice;
  }
  return nullptr;
}

// CACHE[-OPERATION][-RESULT], where the last two may change places.
std::optional<std::string> CacheEventName(std::string_view text) {
  const std::vector<std::string_view> all =
      absl::StrSplit(text, absl::ByAnyChar("-_ "), absl::SkipEmpty());
  std::span<const std::string_view> words = all;
  const Spellings* const cache = ConsumeAny(kCaches, words);
  if (cache == nullptr) return std::nullopt;
  const Spellings* operation = ConsumeAny(kOperations, words);
  const bool misses = Consume(kMisses, words);
  if (!misses) Consume(kAccesses, words);
  if (operation == nullptr) operation = ConsumeAny(kOperations, words);
  if (operation == nullptr) operation = kOperations;
  if (!words.empty()) return std::nullopt;
  return misses ? absl::StrCat((*cache)[0], "-", (*operation)[0], "-misses")
                : absl::StrCat((*cache)[0], "-", (*operation)[1]);
}

}  // namespace

std::span<const GenericEvent> GenericEvents() { return kGenericEvents; }

std::optional<std::string> GenericName(std::string_view text) {
  for (const GenericEvent& event : kGenericEvents) {
    if (SameName(event.name, text)) return std::string(event.name);
  }
  for (const Spellings& name : kWholeNames) {
    if (IsOneOf(name, text)) return std::string(name[0]);
  }
  return CacheEventName(text);
}

}  // namespace pmukit::ebb::internal
