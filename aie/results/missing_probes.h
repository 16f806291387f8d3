#ifndef PMUKIT_AIE_RESULTS_MISSING_PROBES_H_
#define PMUKIT_AIE_RESULTS_MISSING_PROBES_H_

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "pmukit/aie/results/run.h"

namespace pmukit::aie::results::internal {

// A probe that fired under twice in some runs, so that its counters gave no interval there.
struct MissingProbe {
  std::string probe;         // Such as "ts_1 (a.asm:uc4)".
  std::vector<int> columns;  // Those of its counters, in order.
  size_t runs = 0;
  bool fired_once = false;  // In any of them.
};

class MissingProbes {
 public:
  void Add(const Run& run);
  void Add(const MissingProbes& more);

  // By their timestamps' names.
  const std::map<std::string, MissingProbe>& all() const { return probes_; }
  // A clause for each.
  std::vector<std::string> Describe() const;

 private:
  std::map<std::string, MissingProbe> probes_;
  size_t runs_ = 0;
};

// Such as "column 3", or "columns 0, 4 to 7". They must be in order.
std::string NameColumns(const std::vector<int>& columns);

}  // namespace pmukit::aie::results::internal

#endif  // PMUKIT_AIE_RESULTS_MISSING_PROBES_H_
