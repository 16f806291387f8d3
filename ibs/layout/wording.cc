#include "pmukit/ibs/layout/wording.h"

#include <set>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "pmukit/ibs/profile/cache_line.h"

namespace pmukit::ibs::internal {
namespace {

// Addresses show that threads use a line, but not that they do so at the same time.
std::string_view Doubt(const Contention& contention) {
  return contention.is_proven
             ? ""
             : " No sample shows the line passing between cores, so first check that these threads "
               "run at the same time.";
}

}  // namespace

std::string Counted(uint64_t count, std::string_view noun) {
  return absl::StrCat(count, " ", noun, count == 1 ? "" : "s");
}

std::string AdviceWording::NamesOf(const auto& fields, std::string_view last_joint) const {
  std::string names;
  size_t left = fields.size();
  for (const size_t field : fields) {
    --left;
    absl::StrAppend(&names, shape_.fields[field].name,
                    left > 1    ? ", "
                    : left == 1 ? last_joint
                                : "");
  }
  return names;
}

std::string AdviceWording::OrderOf(const Arrangement& advised) const {
  const std::set<size_t> line_starts(advised.line_starts.begin(), advised.line_starts.end());
  std::vector<size_t> declared = advised.order;
  std::erase_if(declared, [&](size_t field) { return shape_.fields[field].name.starts_with('('); });
  return absl::StrJoin(declared, ", ", [&](std::string* out, size_t field) {
    // Go has no attribute for alignment.
    const std::string start =
        shape_.is_go ? absl::StrCat("_ [", kLineBytes, "]byte, ") : Alignas(kLineBytes) + " ";
    absl::StrAppend(out, line_starts.contains(field) ? start : "", shape_.fields[field].name);
  });
}

std::string AdviceWording::Effect(LayoutCost after) const {
  const std::string blocks =
      placement_.is_from_malloc() && after.size < now_.size
          ? absl::StrFormat(" With malloc's rounding: %d before, %d after.",
                            placement_.RoomFor(now_.size), placement_.RoomFor(after.size))
          : "";
  return absl::StrFormat(
      " Cache lines with hot members: %d before, %d after."
      " Lines that a visit touches: %.1f before, %.1f after."
      " Size: %d bytes before, %d after.%s",
      now_.hot_lines, after.hot_lines, now_.lines_per_visit, after.lines_per_visit, now_.size,
      after.size, blocks);
}

std::string AdviceWording::Alignas(uint64_t alignment) const {
  if (shape_.is_go) return absl::StrFormat("padding to a multiple of %d bytes", alignment);
  return shape_.is_rust ? absl::StrFormat("#[repr(align(%d))]", alignment)
                        : absl::StrFormat("alignas(%d)", alignment);
}

std::string AdviceWording::KeptFirst() const {
  std::vector<size_t> kept;
  for (size_t i = 0; i < shape_.fields.size(); ++i) {
    if (shape_.fields[i].anchor == Field::Anchor::kFirst) kept.push_back(i);
  }
  if (kept.empty()) return "";
  return absl::StrCat(
      " Leave ", NamesOf(kept), " first, since ",
      shape_.twin.empty()
          ? "C code may use a struct as the struct that starts it."
          : shape_.twin + " starts the same way, and code may use one as the other.");
}

std::string_view AdviceWording::OrderHolds() const {
  return shape_.is_rust ? " Give the struct #[repr(C)], or rustc chooses an order of its own." : "";
}

std::string AdviceWording::Allocator(uint64_t alignment) const {
  if (!placement_.may_be_on_heap() || alignment <= kMallocAlignment || shape_.is_rust ||
      shape_.is_go)
    return "";
  return absl::StrFormat(
      " malloc, calloc and realloc ignore that alignment, so take objects on the heap from "
      "aligned_alloc(%d, size)%s.",
      alignment, shape_.may_be_c ? " or posix_memalign" : ", or from new in C++17 or later");
}

std::string AdviceWording::Foreign(const Contention& contention) {
  const bool is_contended = !contention.disturbing.empty() || !contention.divided.empty() ||
                            !contention.truly_shared.empty() || !contention.across_objects.empty();
  return absl::StrCat(
      "A system header or the standard library declares it, so its layout is not the program's to "
      "choose.",
      is_contended ? " Threads contend for its objects; `ibs report --view sharing` shows where."
                   : "");
}

std::string AdviceWording::Keep() const {
  return absl::StrFormat(
      "The layout is good already: its hot members lie in %s, a visit touches %.1f, and no order "
      "that was tried does much better.%s%s",
      Counted(now_.hot_lines, "cache line"), now_.lines_per_visit, KeptFirst(),
      placement_.is_from_malloc()
          ? absl::StrCat(" malloc takes ", placement_.RoomFor(now_.size), " bytes for each object.")
          : "");
}

std::string AdviceWording::Reorder(const Arrangement& advised, LayoutCost after) const {
  return absl::StrCat("Declare the members in this order: ", OrderOf(advised), ".", OrderHolds(),
                      KeptFirst(), Effect(after));
}

std::string AdviceWording::Split(std::span<const size_t> cold, const Arrangement& advised,
                                 LayoutCost after) const {
  const bool needs_alignment = advised.alignment > shape_.alignment && advised.line_starts.empty();
  return absl::StrCat(
      "Move ", NamesOf(cold), ", which ", cold.size() == 1 ? "is" : "are",
      " hardly ever read, to a struct apart, such as one in a second array. Reads that have no "
      "type, such as those inside memcpy, were not counted.",
      needs_alignment ? absl::StrCat(" Several threads write the rest, so give it ",
                                     Alignas(kLineBytes), ".", Allocator(kLineBytes))
                      : "",
      OrderHolds(), Effect(after));
}

std::string AdviceWording::Align(const Arrangement& advised, LayoutCost after) const {
  return absl::StrCat("Its objects straddle cache lines. Declare the type with ",
                      Alignas(advised.alignment), ".", Allocator(advised.alignment), Effect(after));
}

std::string AdviceWording::Misaligned() const {
  return absl::StrCat("The type is aligned to ", shape_.alignment,
                      " bytes, but its objects on the heap are not.", Allocator(shape_.alignment));
}

std::string AdviceWording::FalseSharing(const Contention& contention) const {
  if (contention.disturbing == contention.disturbed) {
    return absl::StrCat("Different threads write ", NamesOf(contention.disturbing),
                        " in one cache line, which is false sharing.");
  }
  return absl::StrCat("While one thread writes ", NamesOf(contention.disturbing, " or "),
                      ", another uses a different member of that cache line (",
                      NamesOf(contention.disturbed, " or "), "), which is false sharing.");
}

std::string AdviceWording::Pad(const Contention& contention, const Arrangement& advised,
                               LayoutCost after) const {
  return absl::StrCat(
      FalseSharing(contention), " Pad them apart: ", OrderOf(advised), ".",
      shape_.is_rust ? " In Rust, that attribute goes on a type that wraps the member." : "",
      OrderHolds(), KeptFirst(), Allocator(kLineBytes), Effect(after), Doubt(contention));
}

std::string AdviceWording::CannotPad(const Contention& contention) const {
  return absl::StrCat(
      FalseSharing(contention),
      " They should lie 64 bytes apart, though no order of this type's own members was found that "
      "does that. Bit fields must first become plain members.",
      KeptFirst(), Doubt(contention));
}

std::string AdviceWording::AlignApart(const Contention& contention, LayoutCost after) const {
  return absl::StrCat("Threads write ", NamesOf(contention.across_objects),
                      " while others use a neighbouring object in the same cache line, which is "
                      "false sharing. Give each object ",
                      Alignas(kLineBytes), ".", Allocator(kLineBytes), Effect(after),
                      Doubt(contention));
}

std::string AdviceWording::AlignParts(const Contention& contention) const {
  return absl::StrCat("Different threads use parts of ", NamesOf(contention.divided),
                      " in one cache line, and some write them, which is false sharing. Give each "
                      "such element or member ",
                      Alignas(kLineBytes), ".", Allocator(kLineBytes), Doubt(contention));
}

std::string AdviceWording::Shard(const Contention& contention) const {
  return absl::StrCat("Several threads write the same bytes of ", NamesOf(contention.truly_shared),
                      ", which no layout mends. Give each thread a copy of its own, or write less "
                      "often.",
                      Doubt(contention));
}

}  // namespace pmukit::ibs::internal
