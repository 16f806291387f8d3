#ifndef PMUKIT_IBS_LAYOUT_HEAT_H_
#define PMUKIT_IBS_LAYOUT_HEAT_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "pmukit/ibs/layout/packing.h"
#include "pmukit/ibs/layout/struct_model.h"
#include "pmukit/ibs/layout/type_layout.h"

namespace pmukit::ibs::internal {

// Which fields matter, and which are used together. Samples are too sparse to show what one visit
// to an object touches, so the fields that one function often touches stand for that.
class HeatMap {
 public:
  HeatMap(size_t fields, const StructUse& use);

  Heat HeatOf(size_t field) const { return fields_[field].heat; }
  // Fields with the same number are mostly used by one function. The costliest has 0.
  size_t ClusterOf(size_t field) const { return fields_[field].cluster; }
  // Whether it is an array of more than a line, of which an access may reach any.
  bool IsScattered(size_t field) const { return fields_[field].is_scattered; }

  // These are means over objects that start at any multiple of `grain` bytes.
  double HotLines(const Arrangement& arrangement, uint64_t grain) const;
  double LinesPerVisit(const Arrangement& arrangement, uint64_t grain) const;

 private:
  struct FieldHeat {
    Heat heat = Heat::kCold;
    size_t cluster = SIZE_MAX;
    bool is_scattered = false;
  };
  struct Visit {
    double share;
    std::vector<Touch> touches;
  };

  std::vector<FieldHeat> fields_;
  std::vector<Visit> visits_;  // One for each function, the costliest first.
  std::vector<Touch> hot_touches_;
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_LAYOUT_HEAT_H_
