#ifndef PMUKIT_IBS_PAGE_CODE_SECTIONS_H_
#define PMUKIT_IBS_PAGE_CODE_SECTIONS_H_

#include <cstddef>
#include <set>
#include <vector>

#include "pmukit/common/document/document.h"
#include "pmukit/ibs/annotate/function_samples.h"
#include "pmukit/ibs/annotate/source_files.h"

namespace pmukit::ibs::internal {

// The parts of a page that lead from a level to its functions, and from those to lines and members.
// All are empty unless the analysis has kListingQueries.
class CodeSections {
 public:
  // The analysis must outlive it.
  explicit CodeSections(const Analysis& analysis);

  pmukit::internal::Section Levels() const;
  pmukit::internal::Section Listings(SourceFiles* sources) const;
  // Those that have a listing.
  std::vector<const Function*> Listed() const;

 private:
  // The first few, by miss latency and then by accesses.
  std::vector<size_t> ServedBy(Level level) const;

  const Analysis& analysis_;
  std::vector<FunctionSamples> functions_;
  std::set<size_t> listed_;
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_PAGE_CODE_SECTIONS_H_
