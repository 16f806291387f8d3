#ifndef PMUKIT_IBS_PAGE_CODE_SECTIONS_H_
#define PMUKIT_IBS_PAGE_CODE_SECTIONS_H_

#include <cstddef>
#include <set>
#include <string>
#include <vector>

#include "pmukit/ibs/annotate/function_samples.h"
#include "pmukit/ibs/annotate/source_files.h"
#include "pmukit/ibs/page/anchors.h"

namespace pmukit::ibs::internal {

// The parts of a page that lead from a level to its functions, and from those to lines and members.
// All are empty unless the analysis has kListingQueries.
class CodeSections {
 public:
  // It gives the functions that it shows their anchors. Both must outlive it.
  CodeSections(const Analysis& analysis, Anchors& anchors);

  std::string Levels() const;
  std::string Listings(SourceFiles* sources) const;

  // "" if Levels has no part for it.
  std::string IdOf(Level level) const;

 private:
  // The first few, by miss latency and then by accesses.
  std::vector<size_t> ServedBy(Level level) const;

  const Analysis& analysis_;
  const Anchors& anchors_;
  std::vector<FunctionSamples> functions_;
  std::set<size_t> listed_;
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_PAGE_CODE_SECTIONS_H_
