#include "pmukit/common/access/lead.h"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "pmukit/common/access/member_path.h"

namespace pmukit::internal {
namespace {

using Fit = MemberPath::Fit;
using Neighbours = Pointer::Neighbours;
using Said = Lead::Said;

// A lead that fits.
struct Candidate {
  // From the worst to the best.
  enum class Grade : uint8_t {
    kScalarBeside,
    kStructBeside,
    kStructElsewhere,
    kScalar,
    kStruct,
    kVariable,
  };

  auto Rank() const {
    return std::tuple(grade, is_exact, Said::kElsewhere <= said ? 0 : 4 - static_cast<int>(said),
                      nearness, pointer.type->size);
  }
  bool Encloses(const Candidate& inner) const {
    return Holds(*pointer.type, {inner.pointer.type, pointer.offset - inner.pointer.offset});
  }

  Pointer pointer;
  Said said;
  uint64_t nearness;
  Grade grade;
  bool is_exact = true;
};
using Candidates = absl::InlinedVector<Candidate, 8>;

Candidate Graded(const Pointer& pointer, const Lead& lead, bool is_inside) {
  using enum Candidate::Grade;
  const bool is_struct = ElementOf(*pointer.type).has_members();
  const Candidate::Grade grade =
      lead.home.variable && lead.said == Said::kHere ? kVariable
      : !is_struct ? (is_inside && lead.said <= Said::kBefore ? kScalar : kScalarBeside)
      : !is_inside ? kStructBeside
      : lead.said == Said::kElsewhere ? kStructElsewhere
                                      : kStruct;
  return {pointer, lead.said, lead.nearness, grade};
}

int64_t Wrapped(int64_t offset, uint64_t size) {
  const auto modulus = static_cast<int64_t>(size);
  return ((offset % modulus) + modulus) % modulus;
}

bool IsInside(const Pointer& pointer) {
  return pointer.offset >= 0 && static_cast<uint64_t>(pointer.offset) < pointer.type->size;
}

// The best, or the outermost that is sure to lie around it.
const Candidate* Best(const Candidates& candidates) {
  if (candidates.empty()) return nullptr;
  const Candidate* best = &*std::ranges::max_element(candidates, {}, &Candidate::Rank);
  const auto disagrees = [&](const Candidate& other) {
    return other.grade == best->grade && other.said == best->said &&
           other.is_exact == best->is_exact && !best->Encloses(other);
  };
  if (best->said >= Said::kAfter && std::ranges::any_of(candidates, disagrees)) return nullptr;
  for (const Candidate& other : candidates) {
    if (&other == best || (other.said > Said::kBefore && !other.pointer.home.variable)) continue;
    // Of two with one type, only one may know the variable.
    const bool is_alike = other.pointer.type->fingerprint == best->pointer.type->fingerprint;
    if ((!is_alike || !best->pointer.home.variable) && (!is_alike || other.pointer.home.variable) &&
        other.Encloses(*best)) {
      best = &other;
    }
  }
  return best;
}

std::optional<Candidate> Fitted(const Lead& lead, const Use& use, IsInNeighbour is_in_neighbour) {
  Pointer pointer = lead;
  bool is_inside = IsInside(pointer);
  pointer.type = &ElementOf(*lead.type);
  const uint64_t size = pointer.type->size;
  const bool is_element = pointer.type != lead.type && (is_inside || lead.type->count == 0);
  const bool may_index = is_element || lead.neighbours != Neighbours::kNone;
  if (size == 0) return std::nullopt;
  if (!pointer.type->has_members()) {
    if (!may_index && (!is_inside || lead.stride != 0)) return std::nullopt;
    pointer.offset = Wrapped(pointer.offset, size);
    pointer.stride = 0;
    const bool is_exact = pointer.offset == 0 && (use.bytes == size || use.bytes == 0);
    // Vector code takes several at once.
    if (!is_inside && (pointer.offset != 0 || use.bytes % size != 0)) return std::nullopt;
    Candidate candidate = Graded(pointer, lead, is_inside);
    candidate.is_exact = is_exact && size > 1;
    return candidate;
  }
  // A step from one struct to the next is no index into an array among its members.
  if (is_inside && may_index && pointer.stride % size == 0) pointer.stride = 0;
  const auto find = [&] {
    return FindMember(*pointer.type, {pointer.offset, pointer.stride, use, {}, false});
  };
  MemberPath member = is_element ? MemberPath() : find();
  if (member.fit != Fit::kNone) {
    is_inside = true;
  } else {
    if (!may_index || (!is_inside && !is_element && lead.neighbours != Neighbours::kAny)) {
      return std::nullopt;
    }
    pointer.offset = Wrapped(pointer.offset, size);
    if (pointer.stride % size == 0) pointer.stride = 0;
    member = find();
    const bool is_guess = !is_inside && !is_element;
    if (member.fit == Fit::kNone ||
        (is_guess && ((member.fit != Fit::kExact && use.bytes < 16) ||
                      !is_in_neighbour({pointer.type, lead.offset, lead.stride})))) {
      return std::nullopt;
    }
  }
  Candidate candidate = Graded(pointer, lead, is_inside);
  candidate.is_exact = member.fit == Fit::kExact;
  return candidate;
}

// A pointer as one into each object that it lies in, from the outermost.
std::vector<Pointer> ViewsOf(Pointer pointer) {
  std::vector<Pointer> views = {pointer};
  if (pointer.type->size == 0 || (!IsInside(pointer) && pointer.neighbours != Neighbours::kAny)) {
    return views;
  }
  pointer.offset = Wrapped(pointer.offset, pointer.type->size);
  if (pointer.stride % pointer.type->size == 0) pointer.stride = 0;
  for (const Subobject& inner : SubobjectsAt(*pointer.type, pointer.offset)) {
    views.push_back({inner.type, pointer.offset - inner.offset, pointer.stride,
                     std::max(pointer.neighbours, Neighbours::kIndexed), pointer.home});
  }
  return views;
}

bool StepsByObjects(const Pointer& place) {
  return place.stride != 0 && place.stride % place.type->size == 0;
}

}  // namespace

std::optional<Finding> ChooseForAccess(std::span<const Lead> leads, const Use& use, bool wants_text,
                                       IsInNeighbour is_in_neighbour) {
  Candidates candidates;
  for (const Lead& lead : leads) {
    if (const auto candidate = Fitted(lead, use, is_in_neighbour)) candidates.push_back(*candidate);
  }
  const Candidate* const best = Best(candidates);
  if (best == nullptr) return std::nullopt;
  const Pointer& pointer = best->pointer;
  absl::InlinedVector<Subobject, 8> known;
  for (const Candidate& other : candidates) {
    if (&other != best && other.said <= Said::kSoon) {
      known.push_back({other.pointer.type, pointer.offset - other.pointer.offset});
    }
  }
  Finding finding = {
      pointer, FindMember(*pointer.type, {pointer.offset, pointer.stride, use, known, wants_text})};
  if (finding.member.fit == Fit::kNone) finding.member.offset = pointer.offset;
  return finding;
}

std::optional<Pointer> ChoosePointer(std::span<const Lead> leads) {
  Candidates candidates;
  for (const Lead& lead : leads) {
    const bool is_inside = IsInside(lead);
    if (lead.said <= Said::kBefore ? is_inside || lead.neighbours != Neighbours::kNone
                                   : is_inside && lead.said < Said::kElsewhere) {
      candidates.push_back(Graded(lead, lead, is_inside));
    }
  }
  const Candidate* const best = Best(candidates);
  return best != nullptr ? std::optional(best->pointer) : std::nullopt;
}

std::optional<Pointer> Join(const Pointer& a, const Pointer& b, bool is_step) {
  const auto join = [&](const Pointer& x, const Pointer& y,
                        bool is_sure) -> std::optional<Pointer> {
    if (x.type->fingerprint != y.type->fingerprint) return std::nullopt;
    Pointer both = {x.type, x.offset, std::gcd(std::gcd(x.stride, y.stride), x.offset - y.offset),
                    std::min(x.neighbours, y.neighbours), x.home == y.home ? x.home : Home()};
    const bool is_plausible =
        is_sure || !x.type->has_members() || x.type->size == 0 || both.stride % x.type->size == 0 ||
        FindMember(*x.type, {.offset = x.offset, .stride = both.stride, .wants_text = false}).fit !=
            Fit::kNone;
    return is_plausible ? std::optional(both) : std::nullopt;
  };
  if (const std::optional<Pointer> both = join(a, b, is_step)) return both;
  const std::vector<Pointer> others = ViewsOf(b);
  for (const Pointer& x : ViewsOf(a)) {
    for (const Pointer& y : others) {
      if (const std::optional<Pointer> both = join(x, y, false)) return both;
    }
  }
  return std::nullopt;
}

void NeighbourJudge::Observe(const Lead& lead, uint16_t bytes) {
  const DataType& type = *lead.type;
  if (!type.has_members() || type.size == 0 || lead.said > Lead::Said::kBefore) return;
  const auto size = static_cast<int64_t>(type.size);
  if (lead.offset < size) {
    if (StepsByObjects(lead)) indexed_.insert(type.fingerprint);
    return;
  }
  const MemberPath member = FindMember(type, {.offset = lead.offset % size,
                                              .stride = StepsByObjects(lead) ? 0 : lead.stride,
                                              .use = {bytes},
                                              .wants_text = false});
  if (member.fit == MemberPath::Fit::kNone || member.spread != 0) headers_.insert(type.fingerprint);
}

bool NeighbourJudge::IsInNeighbour(const Pointer& place, uint16_t bytes) const {
  const DataType& type = *place.type;
  // It may follow a cast to a type around it, as in container_of.
  if (place.stride == 0 && info_.HasRoomAround(type, place.offset, function_)) return false;
  if (place.offset < 0 || indexed_.contains(type.fingerprint)) return true;
  if (headers_.contains(type.fingerprint)) return false;
  // A loop over the longs that follow `struct { long count; }` also steps by its size.
  return (StepsByObjects(place) && bytes < type.size) || info_.HasArraysOf(type, function_);
}

}  // namespace pmukit::internal
