#ifndef PMUKIT_IBS_LAYOUT_WORDING_H_
#define PMUKIT_IBS_LAYOUT_WORDING_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "pmukit/ibs/layout/contention.h"
#include "pmukit/ibs/layout/packing.h"
#include "pmukit/ibs/layout/placement.h"
#include "pmukit/ibs/layout/struct_model.h"
#include "pmukit/ibs/layout/type_layout.h"

namespace pmukit::ibs::internal {

// Such as "1 byte" or "2 bytes".
std::string Counted(uint64_t count, std::string_view noun);

// Puts advice on one struct in words.
class AdviceWording {
 public:
  static constexpr std::string_view kOverlap =
      " The misses that this saves overlap already, since each object's address is known before "
      "any "
      "of its members is loaded. So expect little by the clock, and ask `pmukit ibs advise`.";
  static constexpr std::string_view kAskForAdvice =
      " Yet it is waited for, and `pmukit ibs advise` says what else would help.";

  AdviceWording(const StructShape& shape, const Placement& placement, LayoutCost now)
      : shape_(shape), placement_(placement), now_(now) {}

  static std::string Foreign(const Contention& contention);
  std::string Keep() const;
  std::string Reorder(const Arrangement& advised, LayoutCost after) const;
  std::string Split(std::span<const size_t> cold, const Arrangement& advised,
                    LayoutCost after) const;
  std::string Align(const Arrangement& advised, LayoutCost after) const;
  std::string Misaligned() const;

  std::string Pad(const Contention& contention, const Arrangement& advised, LayoutCost after) const;
  std::string CannotPad(const Contention& contention) const;
  std::string AlignApart(const Contention& contention, LayoutCost after) const;
  std::string AlignParts(const Contention& contention) const;
  std::string Shard(const Contention& contention) const;

 private:
  std::string NamesOf(const auto& fields, std::string_view last_joint = " and ") const;
  std::string OrderOf(const Arrangement& advised) const;
  std::string FalseSharing(const Contention& contention) const;
  std::string Effect(LayoutCost after) const;
  std::string Alignas(uint64_t alignment) const;
  // Each of these is a sentence after a space, or empty where it does not apply.
  std::string KeptFirst() const;
  std::string_view OrderHolds() const;
  std::string Allocator(uint64_t alignment) const;

  const StructShape& shape_;
  const Placement& placement_;
  LayoutCost now_;
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_LAYOUT_WORDING_H_
