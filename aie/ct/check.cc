#include "pmukit/aie/ct/check.h"

#include <algorithm>
#include <tuple>

namespace pmukit::aie::ct {

std::vector<Finding> Check(const Script& script, const Array& array) {
  std::vector<Finding> findings;
  if (script.source) findings = script.source->findings;
  internal::CheckCounters(script, array, findings);
  internal::CheckProbes(script, findings);
  std::ranges::sort(findings, {}, [](const Finding& one) {
    return std::tie(one.line, one.severity, one.message);
  });
  for (Finding& finding : findings) finding.file = script.name;
  return findings;
}

}  // namespace pmukit::aie::ct
