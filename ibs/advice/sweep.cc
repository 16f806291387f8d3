#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "pmukit/ibs/advice/patterns.h"
#include "pmukit/ibs/advice/words.h"
#include "pmukit/ibs/profile/cache_line.h"

namespace pmukit::ibs::internal {
namespace {

using Kind = Course::Kind;

// From this share of each line that it loads, a loop uses the lines whole.
constexpr double kDense = 0.5;
constexpr double kDenseInStructs = 0.6;  // A split is easier than an interchange.
constexpr uint64_t kMostUnrolled = 8;

bool Sweeps(const Spot& spot) {
  return spot.course.kind == Kind::kSteps || (spot.is_in_order && spot.course.kind < Kind::kSearch);
}

// From each struct to the next, and not down a column of them.
bool SweepsStructs(const Spot& spot) {
  return spot.record() != nullptr && spot.part.bytes != 0 &&
         (spot.step ? *spot.step >= spot.record()->size &&
                          *spot.step <= kMostUnrolled * spot.record()->size
                    : spot.is_in_order && spot.course.kind != Kind::kSteps);
}

// Whether the loop around its own goes from one element to the next.
bool OuterLoopIsDense(const Spot& spot) {
  if (!spot.outer || !spot.outer->step) return false;
  const uint64_t step = std::abs(*spot.outer->step);
  return step <= std::max(kLineBytes / 2, spot.record() != nullptr ? spot.record()->size : 0) &&
         step < spot.step.value_or(UINT64_MAX);
}

// As in `rows[i][column]`.
bool CrossesRows(const Spot& spot) {
  return spot.course.kind == Kind::kLookup && spot.course.is_pointer && OuterLoopIsDense(spot);
}

uint64_t BytesLoaded(const Spot& spot) {
  if (spot.part.is_copied_whole) return spot.record()->size;
  return std::min(spot.record()->size,
                  std::max(spot.part.first_in_line.size() * kLineBytes, spot.part.bytes));
}

// Of each line that it loads.
std::optional<double> ShareUsed(const Spot& spot) {
  if (SweepsStructs(spot)) return Share(spot.part.bytes, BytesLoaded(spot));
  if (!spot.step) return std::nullopt;
  const uint64_t lines = (spot.course.bytes_used + kLineBytes - 1) / kLineBytes;
  return Share(spot.course.bytes_used, std::min(*spot.step, lines * kLineBytes));
}

Diagnosis OfStructs(const Trouble& trouble) {
  const Spot& lead = trouble.lead();
  const DataType& record = *lead.record();
  std::vector<const DataType::Member*> used;
  std::vector<const DataType::Member*> rest;
  for (const DataType::Member& member : record.members) {
    const auto uses = [&](const Spot* spot) {
      return std::ranges::count(spot->part.members, &member) != 0;
    };
    (std::ranges::any_of(trouble.spots, uses) ? used : rest).push_back(&member);
  }
  const std::string own = Listed(NamesOf(lead.part.members));
  Diagnosis diagnosis = {
      absl::StrFormat(
          "It goes through %s in order%s, and uses only %s: %d of the %d bytes of each %s.",
          DataInWords(lead), RangeInWords(trouble, lead), own, lead.part.bytes, record.size,
          Code(record.name)),
      {{"split",
        absl::StrCat("Move ", Listed(NamesOf(used)), " out of ", Code(record.name),
                     used.size() == 1 ? ", into an array of its own" : ", into arrays of their own",
                     " with the same index.",
                     rest.empty() ? ""
                                  : absl::StrCat(" Or move ", Listed(NamesOf(rest)),
                                                 " to a second struct, in a second array."))}}};
  if (lead.part.is_copied_whole) {
    diagnosis.evidence += " It copies all the others too.";
    diagnosis.remedies.push_back(CopyLess(LanguageOf(lead)));
  }
  if ((lead.part.first_in_line.size() - 1) * kLineBytes >= lead.part.bytes) {
    diagnosis.remedies.push_back(
        {"reorder", absl::StrCat("Declare ", own, " next to one another, since they now lie in ",
                                 lead.part.first_in_line.size(),
                                 " cache lines. `pmukit ibs layout` gives a whole order.")});
  }
  return diagnosis;
}

Diagnosis OfColumns(const Trouble& trouble) {
  const Spot& lead = trouble.lead();
  const std::string data = DataInWords(lead);
  Diagnosis diagnosis = {
      absl::StrCat("It goes through ", data,
                   lead.step           ? absl::StrCat(" in steps of ", *lead.step, " bytes")
                   : CrossesRows(lead) ? " from row to row"
                                       : " in long steps",
                   RangeInWords(trouble, lead), ", and uses ",
                   std::max<uint64_t>(lead.course.bytes_used, 1), " bytes at each."),
      {}};
  const std::string inner = LoopInWords(lead, lead.course);
  diagnosis.remedies.push_back(
      {"interchange",
       OuterLoopIsDense(lead)
           ? absl::StrCat("Swap ", inner,
                          " with the loop around it, which goes from one element of ", data,
                          " to the next. If another array would then take the long steps, as in a "
                          "transposition, run both loops over tiles of about 32 by 32.")
           : absl::StrCat("Make ", inner, " go from one element of ", data,
                          " to the next: swap it with the loop that does, or store the data "
                          "transposed. If it "
                          "makes many passes, do them all on one part that fits in the cache, and "
                          "then on the next.")});
  return diagnosis;
}

std::string Narrower(const Spot& spot) {
  const DataType* const type = spot.data->type;
  if (HandlesBytes(spot))
    return "Copy, clear or compare fewer bytes: swap or share the buffers, or use only the part "
           "that has changed.";
  if (type == nullptr || type->size < 2)
    return "Make the elements smaller, or go through fewer of them.";
  if (type->has_members()) {
    return absl::StrCat("Make ", Code(type->name), " smaller than its ", type->size,
                        " bytes, with narrower members and no holes.");
  }
  const std::string data = DataInWords(spot);
  if (type->kind == DataType::Kind::kFloat && type->size > 4) {
    return absl::StrCat("Store ", data,
                        " as 32-bit floating-point numbers, if 7 digits are enough.");
  }
  if (type->kind == DataType::Kind::kPointer)
    return absl::StrCat("Store 32-bit indexes in place of the pointers in ", data, ".");
  return absl::StrCat("Store ", data, " in ", 4 * type->size, " bits or fewer in place of ",
                      8 * type->size, ", if the values fit.");
}

}  // namespace

bool IsStride(const Spot& spot) {
  if (CrossesRows(spot)) return true;
  if (!Sweeps(spot)) return false;
  const std::optional<double> used = ShareUsed(spot);
  return used ? *used < (SweepsStructs(spot) ? kDenseInStructs : kDense)
              : OuterLoopIsDense(spot) || (spot.course.kind == Kind::kSteps && !spot.is_in_order);
}

Diagnosis DiagnoseStride(const Trouble& trouble) {
  const Spot& lead = trouble.lead();
  return SweepsStructs(lead) && !OuterLoopIsDense(lead) ? OfStructs(trouble) : OfColumns(trouble);
}

bool IsStream(const Spot& spot) { return Sweeps(spot); }

Diagnosis DiagnoseStream(const Trouble& trouble) {
  const Spot& lead = trouble.lead();
  return {
      absl::StrCat("It goes through ", DataInWords(lead), " in order", RangeInWords(trouble, lead),
                   ", and uses whole cache lines. The processor prefetches those already, so the "
                   "memory's bandwidth bounds it, and only fewer bytes can help."),
      {{"narrow",
        Narrower(lead) + " Or make fewer passes, by doing the work of several loops in one."}}};
}

}  // namespace pmukit::ibs::internal
