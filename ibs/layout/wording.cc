#include "pmukit/ibs/layout/wording.h"

#include <set>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"

namespace pmukit::ibs::internal {
namespace {

// Addresses show that threads use a line, but not that they do so at the same time.
std::string_view Doubt(const Contention& contention) {
  return contention.has_hit_modified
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
    absl::StrAppend(out, line_starts.contains(field) ? "alignas(64) " : "",
                    shape_.fields[field].name);
  });
}

std::string AdviceWording::Effect(LayoutCost after) const {
  return absl::StrFormat(
      " Cache lines with hot members: %d before, %d after."
      " Lines that a visit touches: %.1f before, %.1f after."
      " Size: %d bytes before, %d after.",
      now_.hot_lines, after.hot_lines, now_.lines_per_visit, after.lines_per_visit, now_.size,
      after.size);
}

std::string AdviceWording::Keep() const {
  return absl::StrFormat(
      "The layout is good already: its hot members lie in %s, a visit touches %.1f, and no order "
      "that was tried does much better.",
      Counted(now_.hot_lines, "cache line"), now_.lines_per_visit);
}

std::string AdviceWording::Reorder(const Arrangement& advised, LayoutCost after) const {
  return absl::StrCat("Declare the members in this order: ", OrderOf(advised), ".", Effect(after));
}

std::string AdviceWording::Split(std::span<const size_t> cold, const Arrangement& advised,
                                 LayoutCost after) const {
  const bool needs_alignment = advised.alignment > shape_.alignment && advised.line_starts.empty();
  return absl::StrCat(
      "Move ", NamesOf(cold), ", which ", cold.size() == 1 ? "is" : "are",
      " hardly ever read, to a struct apart, such as one in a second array. Reads that have no "
      "type, such as those inside memcpy, were not counted.",
      needs_alignment ? " Several threads write the rest, so give it alignas(64)." : "",
      Effect(after));
}

std::string AdviceWording::Align(const Arrangement& advised, LayoutCost after) const {
  return absl::StrCat("Its objects straddle cache lines. Declare the type with alignas(",
                      advised.alignment, "), and allocate it with that alignment.", Effect(after));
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
  return absl::StrCat(FalseSharing(contention), " Pad them apart: ", OrderOf(advised), ".",
                      Effect(after), Doubt(contention));
}

std::string AdviceWording::CannotPad(const Contention& contention) const {
  return absl::StrCat(
      FalseSharing(contention),
      " They should lie 64 bytes apart, though no order of this type's own members was found that "
      "does that. Bit fields must first become plain members.",
      Doubt(contention));
}

std::string AdviceWording::AlignApart(const Contention& contention, LayoutCost after) const {
  return absl::StrCat("Threads write ", NamesOf(contention.across_objects),
                      " while others use a neighbouring object in the same cache line, which is "
                      "false sharing. Give each object alignas(64).",
                      Effect(after), Doubt(contention));
}

std::string AdviceWording::AlignParts(const Contention& contention) const {
  return absl::StrCat("Different threads use parts of ", NamesOf(contention.divided),
                      " in one cache line, and some write them, which is false sharing. Give each "
                      "such element or member alignas(64).",
                      Doubt(contention));
}

std::string AdviceWording::Shard(const Contention& contention) const {
  return absl::StrCat("Several threads write the same bytes of ", NamesOf(contention.truly_shared),
                      ", which no layout mends. Give each thread a copy of its own, or write less "
                      "often.",
                      Doubt(contention));
}

}  // namespace pmukit::ibs::internal
