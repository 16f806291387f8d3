#include "pmukit/ibs/tasks/process_image.h"

#include <algorithm>

#include "absl/strings/match.h"

namespace pmukit::ibs::internal {
namespace {

constexpr uint64_t kInHugePage = (2 << 20) - 1;

// libhugetlbfs takes its pages from files that it has deleted.
bool IsAnonymous(const Mapping& mapping) {
  const Binary& binary = mapping.binary->binary;
  return binary.kind != Binary::Kind::kFile ||
         (binary.path.ends_with(" (deleted)") && (absl::StrContains(binary.path, "hugetlbfs") ||
                                                  absl::StrContains(binary.path, "/hugepages")));
}

bool IsOfFile(const Mapping* mapping) {
  return mapping != nullptr && !IsAnonymous(*mapping) &&
         mapping->binary->binary.path.starts_with('/');
}

bool IsCodeOfFile(const Mapping* mapping) {
  return mapping != nullptr && mapping->executable && IsOfFile(mapping);
}

bool IsOnHugePages(const Mapping& mapping) {
  return ((mapping.first | ~mapping.last) & kInHugePage) == 0;
}

// The first few mappings in the range are enough: headers come before the code.
const Mapping* CodeOfFileIn(const Mappings& mappings, const Mapping& range) {
  constexpr int kMostSteps = 4;
  const Mapping* one = mappings.FindAtOrBelow(range.last);
  for (int i = 0; i < kMostSteps && one != nullptr && one->last >= range.first; ++i) {
    if (IsCodeOfFile(one)) return one;
    one = one->first > range.first ? mappings.FindAtOrBelow(one->first - 1) : nullptr;
  }
  return nullptr;
}

Mapping Between(Mapping mapping, uint64_t first, uint64_t last) {
  mapping.first = first;
  mapping.last = last;
  mapping.executable = true;
  return mapping;
}

}  // namespace

void ProcessImage::Add(const Mapping& mapping, const BinaryList& binaries, uint64_t& last_version) {
  std::optional<Mapping> moved;
  if (!IsAnonymous(mapping)) {
    moved = GapBefore(mapping);
  } else if (mapping.executable) {
    moved = OriginalOf(mapping, binaries);
  } else if (const Mapping* const code = CodeOfFileIn(mappings_, mapping)) {
    covered_.Add(*code, ++last_version);
  }
  mappings_.Add(mapping, ++last_version);
  if (moved) mappings_.Add(*moved, ++last_version);
}

// A capture does not tell what was unmapped, so a JIT may also lie where a library once did.
std::optional<Mapping> ProcessImage::OriginalOf(const Mapping& copy,
                                                const BinaryList& binaries) const {
  const auto may_be_jit = [&] {
    return copy.binary->binary.kind == Binary::Kind::kJit && binaries.HasMap(copy.binary->binary);
  };
  const Mapping* code = CodeOfFileIn(mappings_, copy);
  if (code == nullptr) code = CodeOfFileIn(covered_, copy);
  if (code == nullptr) {
    // A file does not end with its code, so what follows that directly was a part of it.
    const Mapping* const head = mappings_.Find(copy.first - 1);
    return IsCodeOfFile(head) && IsOnHugePages(copy) && !may_be_jit()
               ? std::optional(Between(*head, copy.first, copy.last))
               : std::nullopt;
  }
  const uint64_t slack = IsOnHugePages(copy) ? kInHugePage : 0;
  if (copy.first < (code->first & ~slack) || copy.last > (code->last | slack)) return std::nullopt;
  // The data of a library that is still loaded follows its code.
  const Mapping* const next = mappings_.Find(std::max(code->last, copy.last) + 1);
  if (slack == 0 && next != nullptr && IsAnonymous(*next)) return std::nullopt;
  const bool is_same_range = copy.first == code->first && copy.last == code->last;
  if ((slack == 0 || is_same_range) && may_be_jit()) return std::nullopt;
  return Between(*code, std::max(copy.first, code->first), std::min(copy.last, code->last));
}

// The gap is a part of the file if the file has room for it, and its code goes on after the gap, or
// else the gap's two neighbours agree on where the file lies.
std::optional<Mapping> ProcessImage::GapBefore(const Mapping& next) const {
  const Mapping* const gap = mappings_.Find(next.first - 1);
  if (gap == nullptr || !gap->executable || !IsAnonymous(*gap) || !IsOfFile(&next) ||
      next.first - gap->first > next.first - next.bias) {
    return std::nullopt;
  }
  const Mapping* const head = mappings_.Find(gap->first - 1);
  const bool is_enclosed =
      head != nullptr && head->binary == next.binary && head->bias == next.bias;
  return next.executable || is_enclosed ? std::optional(Between(next, gap->first, next.first - 1))
                                        : std::nullopt;
}

}  // namespace pmukit::ibs::internal
