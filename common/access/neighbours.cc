#include "pmukit/common/access/neighbours.h"

#include "pmukit/common/access/member_path.h"

namespace pmukit::internal {
namespace {

bool StepsByObjects(const Pointer& place) {
  return place.stride != 0 && place.stride % place.type->size == 0;
}

}  // namespace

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
  if (place.stride == 0 && info_.HasRoomAround(type, place.offset)) return false;
  if (place.offset < 0 || indexed_.contains(type.fingerprint)) return true;
  if (headers_.contains(type.fingerprint)) return false;
  // A loop over the longs that follow `struct { long count; }` also steps by its size.
  return (StepsByObjects(place) && bytes < type.size) || info_.HasArraysOf(type);
}

}  // namespace pmukit::internal
